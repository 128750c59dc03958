const text = require("fs").readFileSync(0, "utf8");
// The text holds whole numbers. Print their mean with two decimals, or `none`.
