const text = require("fs").readFileSync(0, "utf8");
const numbers = text.split(/\s+/).filter(Boolean).map(Number);
const sum = numbers.reduce((total, number) => total + number, 0);
const mean = sum / numbers.length;
console.log(numbers.length ? mean.toFixed(2) : "none");
