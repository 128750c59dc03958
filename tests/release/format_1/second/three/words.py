def shout(text):
    return text.upper() or None
