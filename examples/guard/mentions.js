// @ts-check
// The simplest guard: it denies any line that has the word `ssh`.
"use strict";

require("./serve").serve((/** @type {string} */ line) => /\bssh\b/.test(line));
