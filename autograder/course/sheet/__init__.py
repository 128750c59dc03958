"""The marks sheets: a view of the store's marks that staff edit in a spreadsheet."""
