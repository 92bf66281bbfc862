declare module 'autodetect-decoder-stream' {
  import { Transform } from 'node:stream'

  export default class AutoDetectDecoderStream extends Transform {
    constructor(options: { defaultEncoding: string; minConfidence: number; consumeSize: number })
  }
}
