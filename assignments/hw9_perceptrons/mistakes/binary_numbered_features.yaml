question: binary
hint: Your perceptron expects features named x1, x2 and so on. A name can be any key at all.
changes:
  - find: "dot(self.weights, x) > 0"
    put: 'dot(self.weights, {f: v for f, v in x.items() if str(f)[0] == "x" and int(f[1:])}) > 0'
