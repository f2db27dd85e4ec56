// @ts-check
// cukeproof's jobs, done with Cucumber's JavaScript libraries: node peers.js summary|verify|junit|html FILE
import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import path from 'node:path'
import readline from 'node:readline'
import { Query } from '@cucumber/query'

/** @typedef {import('@cucumber/messages').Envelope} Message */

/** @param {string} file */
const open = (file) => createReadStream(file, { highWaterMark: 1024 * 1024 })

/**
 * Events are faster than async iteration, and the peer deserves its best time.
 * @param {NodeJS.ReadableStream} bytes
 * @param {(message: Message) => void} accept
 * @returns {Promise<void>}
 */
function feed(bytes, accept) {
  return new Promise((done) => {
    readline
      .createInterface(bytes)
      .on('line', (text) => accept(JSON.parse(text)))
      .on('close', done)
  })
}

/**
 * @param {NodeJS.ReadableStream} bytes
 * @param {(message: Message) => void} [inspect]
 */
async function printCounts(bytes, inspect) {
  const query = new Query()
  await feed(bytes, (message) => {
    inspect?.(message)
    query.update(message)
  })
  console.log(JSON.stringify(query.countMostSevereTestStepResultStatus()))
}

/**
 * The digest, the schema and the counts. The libraries have nothing for cukeproof's other rules.
 * @param {string} envelopeFile
 */
async function verify(envelopeFile) {
  const { location, digest } = JSON.parse(await readFile(envelopeFile, 'utf8')).results
  const require = createRequire(import.meta.url)
  const conforms = new (require('ajv/dist/2020'))({ strict: false }).compile(require('@cucumber/messages/schema'))
  const sha256 = createHash('sha256')
  const bytes = open(path.join(path.dirname(envelopeFile), location)).on('data', (piece) => sha256.update(piece))
  await printCounts(bytes, (message) => {
    if (!conforms(message)) throw new Error(JSON.stringify(conforms.errors))
  })
  if (`sha256:${sha256.digest('hex')}` !== digest) throw new Error('the digest differs')
}

const [job, file] = process.argv.slice(2)
if (job === 'summary') {
  await printCounts(open(file))
} else if (job === 'verify') {
  await verify(file)
} else if (job === 'junit') {
  const formatter = await import('@cucumber/junit-xml-formatter')
  const junit = new formatter.JUnitXmlPrinter({}, (xml) => process.stdout.write(xml))
  await feed(open(file), (message) => junit.update(message))
} else if (job === 'html') {
  const html = new (await import('@cucumber/html-formatter')).CucumberHtmlStream()
  html.pipe(process.stdout)
  await feed(open(file), (message) => html.write(message))
  html.end()
} else {
  throw new Error(`no such job: ${job}`)
}
