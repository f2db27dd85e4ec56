// @ts-check
// The least that a script can do with Cucumber JSON: node count.js FILE
import { readFileSync } from 'node:fs'

/** @type {{elements: {steps: {result: {status: string}}[]}[]}[]} */
const features = JSON.parse(readFileSync(process.argv[2], 'utf8'))
/** @type {Record<string, number>} */
const counts = {}
for (const { result } of features.flatMap((it) => it.elements).flatMap((it) => it.steps)) counts[result.status] = (counts[result.status] ?? 0) + 1
console.log(counts)
