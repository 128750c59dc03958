// Loaded before each student's program.
process.on("uncaughtExceptionMonitor", () => require("fs").writeSync(2, "[Uncaught]\n"));

// Node reads ahead on a pipe, and so would go on waiting after `rl.close()`. On a terminal it does neither.
const plain = Object.getOwnPropertyDescriptor(process, "stdin");
Object.defineProperty(process, "stdin", {
    ...plain,
    get() {
        const stdin = plain.get.call(process);
        if (stdin._handle) stdin._readableState.highWaterMark = 0;
        return stdin;
    },
});
