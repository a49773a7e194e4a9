// @ts-check
// Makes a JavaScript function a SERVE subject.
"use strict";

/** @param {(...values: any[]) => unknown} subject */
exports.serve = function (subject) {
  require("readline")
    .createInterface({ input: process.stdin })
    .on("line", (/** @type {string} */ line) => {
      const result = subject(...JSON.parse(line));
      console.log(JSON.stringify(result === undefined ? null : result));
    });
};
