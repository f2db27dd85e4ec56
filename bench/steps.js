// @ts-check
// Steps for the features that `cargo xtask bench` writes. They do no work: only their messages matter.
import { randomBytes } from 'node:crypto'
import { After, Before, Given, Then, When } from '@cucumber/cucumber'

const screenshotBytes = Number(process.env.SCREENSHOT_KIB) * 1024

Before({ tags: '@offline' }, () => 'skipped')
After(function ({ result }) {
  if (screenshotBytes > 0 && result?.status !== 'SKIPPED') this.attach(randomBytes(screenshotBytes), 'image/png')
})

Given('a depot in district {int}', (/** @type {number} */ _district) => {})
Given('a courier on duty', () => {})
Given('a van with {int} of {string}', (/** @type {number} */ _count, /** @type {string} */ _parcel) => {})
Given('the day’s route', (/** @type {import('@cucumber/cucumber').DataTable} */ _route) => {})
When('the courier does the round', () => {})
Then('the log shows {int} of {string}', (/** @type {number} */ count, /** @type {string} */ parcel) => {
  if (count === 7) throw new Error(`the log shows 6 of ${parcel}, not 7`)
})
Then('the last stop is in {string}', (/** @type {string} */ _zone) => {})
Then('the van is empty', () => {})
