/** What the name of a column says, whatever its values. */
import { wordsOf } from '../columns/words.ts'
import type { Better } from '../tools/tools.ts'

const list = (words: string): string[] => words.split(' ')

/** The likeliest first. */
export const RESULT_WORDS = list(
  'outcome target response result objective loss accuracy acc error auc f1 rmse mse mae r2 perplexity ppl bleu ' +
    'score reward fitness yield latency throughput qps runtime duration conversion converted revenue profit cost ' +
    'price salary',
)
/** A last word that makes a setting of a result's name, as in `loss_weight`. */
const KNOB =
  /^(weight|scale|coef|coeff|factor|threshold|tolerance|limit|budget|lambda|decay|fn|function|type)$/

export function soundsLikeResult(name: string): boolean {
  const words = wordsOf(name)
  return words.some((word) => RESULT_WORDS.includes(word)) && !KNOB.test(words.at(-1)!)
}

/** It ends in a word that no setting's name ends in, where `target`, `duration` or `F1` might be either. */
export function namesResult(name: string): boolean {
  const last = wordsOf(name).at(-1) ?? ''
  return (
    /^(y|success)$/.test(last) ||
    (RESULT_WORDS.includes(last) && !/^(target|duration|cost|price|f1|r2)$/.test(last))
  )
}

const SETTING_PREFIX =
  /^(config|cfg|conf|params?|parameters?|hparams?|hyperparameters?|hp|args|settings?|factor)[./_:]/i
const HYPERPARAMETER =
  /^(lr|learning rate|batch size|weight decay|dropout( rate)?|optimi[sz]er|hidden (size|dim|units)|(n|num) (layers|estimators|threads|workers)|max depth)$/

/** Why the name is that of a setting, if it is. */
export function settingSign(name: string): string | undefined {
  const prefix = SETTING_PREFIX.exec(name)
  if (prefix) return `its name starts with “${prefix[0]}”`
  return HYPERPARAMETER.test(wordsOf(name).join(' ')) ? 'its name is that of a common setting' : undefined
}

const ARM =
  /^((study|trial|test|ab) )?(treat|treated|treatment|trt|tx|arm|variant|intervention|assigned|assignment|allocation|randomi[sz]ed)( (arm|group|code|name))?$/
/** Groups and conditions may just as well have been observed. */
const GROUP = /^((exp|experimental|test|ab) )?(group|grp|cond|condition)$/
const CONTROL = /^(control|ctrl|ctl|placebo|sham|untreated)\b/i

/** Whether a column with few levels says who got which treatment. `even` levels have like numbers of rows. */
export function namesArms(name: string, levels: readonly string[] | undefined, even: boolean): boolean {
  const words = wordsOf(name).join(' ')
  return (
    ARM.test(words) || (even && (GROUP.test(words) || levels?.some((level) => CONTROL.test(level)) === true))
  )
}

const LOWER = new Set(
  list(
    'loss losses error errors err rmse mse mae mape nll perplexity ppl wer cer regret brier latency time runtime ' +
      'walltime duration elapsed delay seconds cost costs memory energy defects failures failed risk pain',
  ),
)
const HIGHER = new Set(
  list(
    'accuracy acc auc auroc f1 r2 precision recall bleu iou miou score reward fitness yield throughput qps rps tps ' +
      'fps iops speed speedup bandwidth efficiency purity strength success survival conversion converted revenue profit',
  ),
)
/** Times that one may want long, and losses that one may want large. */
const TWO_WAYS = /\b(life|up|battery|retention|dwell) time|\btime (to|between|on)\b|\bweight loss\b/
const RATE = /\S\s*(\/|[ _]per[ _])\s*(s|sec|second|min|minute)\b/i

/** The sign after a name such as `Latency-` or `Throughput+`. An ion or a marker, such as Na+ or CD4+, has none. */
export function signedWay(name: string): Better | undefined {
  const [, stem, sign] = /^(.*\p{L})\s?([-−+])$/u.exec(name) ?? []
  if (!stem || !(/\p{L}{2}\p{Ll}$|\p{L}{4}$/u.test(stem) || soundsLikeResult(stem))) return undefined
  return sign === '+' ? 'higher' : 'lower'
}

/** Which way the words point. Where they disagree, as in "pain score", they say nothing. */
export function wordedWay(name: string): Better | undefined {
  const all = wordsOf(name)
  if (TWO_WAYS.test(all.join(' '))) return undefined
  const words = all.includes('per') ? all.slice(0, all.indexOf('per')) : all
  const [lower, higher] = [LOWER, HIGHER].map((known) => words.some((word) => known.has(word)))
  if (lower === higher) return !lower && RATE.test(name) ? 'higher' : undefined
  const negated = words.includes('neg')
  return lower === negated ? 'higher' : 'lower'
}
