/** The exports of the tools that people log experiments with, one entry for each tool. */

/**
 * What a column is to the tool. A `result` is what the tool was asked to find out, a `metric` anything else that the
 * user had it record, and a `statistic` a part, a spread or a rank of a result.
 */
export type Part = 'setting' | 'result' | 'metric' | 'statistic' | 'bookkeeping'

export type Better = 'lower' | 'higher'

export interface Tool {
  name: string
  /** One list for each form of export. A table has that form if each pattern of the list fits one of its columns. */
  marks: RegExp[][]
  /** Its exports always have a row for each call of the logger, so that no row holds every metric. */
  staggered?: boolean
  /** The first pattern that fits a column's name gives its part. */
  parts: [RegExp, Part][]
  /**
   * The columns that no pattern fits: all are metrics; or the settings come before some column and the metrics
   * after it; or the settings come first, and each of the two lists is in alphabetical order.
   */
  rest?: 'metrics' | { after: RegExp } | 'sorted'
  /** Which way is better for the columns that fit; or, by the levels of another column, for its results. */
  better?: { of: RegExp; way: Better }[] | { by: RegExp; higher: RegExp; lower: RegExp }
  /** It writes a setting of `None` as an empty cell. */
  blankIsNone?: boolean
  /** The level of a column that marks the runs that it stopped early, and the results that they never reached. */
  stopped?: { column: RegExp; level: string; results: RegExp }
  /** The column whose text packs a run's settings, or marks a row as no run, and the form of that text. */
  label?: { column: RegExp; form: 'arguments' | 'command' | 'test' | 'secondary' }
}

export const TOOLS: Tool[] = [
  {
    // Study.trials_dataframe (optuna/study/_dataframe.py). It does not hold the study's direction.
    name: 'Optuna',
    marks: [
      [/^values?([_ ]|$)/, /^params[_ ]/, /^(number|state|datetime_start)$/],
      [/^Values?( |$)/, /^Param /, /^Number$/],
    ],
    parts: [
      [/^(params[_ ]|Param )/, 'setting'],
      [/^(values?([_ ]|$)|duration$)/i, 'result'],
      [/^intermediate_values[_ ]/, 'statistic'],
      [/^(number$|trial_id$|state$|datetime_|system_attrs[_ ]|distributions[_ ])/i, 'bookkeeping'],
    ],
    blankIsNone: true,
    stopped: { column: /^state$/i, level: 'PRUNED', results: /^value/i },
    rest: 'metrics',
  },
  {
    // The runs table's "Export as CSV", and the public API's run.config and run.summary.
    name: 'Weights & Biases',
    marks: [
      [/^Name$/, /^(Runtime|Created)$/, /^(State|Sweep|Notes|Tags|ID)$/],
      [/^(summary[./])?_(wandb|runtime)\b/],
    ],
    parts: [
      [/^((config|summary)[./])?(_|(gradients|parameters)\/|trainer\/global_step$)/, 'bookkeeping'],
      [/^config[./]/, 'setting'],
      [/^summary[./]/, 'metric'],
      [/^(Name|ID|Agent|State|Notes|User|Tags|Created|Updated|End Time|Sweep)$/, 'bookkeeping'],
      [/^(Group|Job Type|Hostname|Description|Commit|GitHub|GPU (Count|Type))$/, 'bookkeeping'],
      [/^Runtime$/, 'bookkeeping'],
    ],
    rest: 'sorted',
  },
  {
    // mlflow.search_runs, and the runs page's "Download CSV", which lists the sorted parameters and then the metrics.
    name: 'MLflow',
    marks: [
      [/^run_id$/, /^(metrics\.|artifact_uri$)/, /^(params\.|tags\.mlflow\.|experiment_id$)/],
      [/^Run ID$/, /^Source (Type|Name)$/],
    ],
    parts: [
      [/^params\./, 'setting'],
      [/^metrics\./, 'metric'],
      [/^(tags\.|(run_id|experiment_id|status|artifact_uri|start_time|end_time)$)/, 'bookkeeping'],
      [/^(Start Time|Duration|Run ID|Name|Source Type|Source Name|User|Status)$/, 'bookkeeping'],
    ],
    rest: 'sorted',
  },
  {
    // ResultGrid.get_dataframe, progress.csv and result.json, with the fields of ray/tune/result.py.
    name: 'Ray Tune',
    marks: [[/^training_iteration$/, /^(time_this_iter_s|time_total_s)$/]],
    parts: [
      [/^config[./]/, 'setting'],
      [
        /^(done|should_checkpoint|hostname|node_ip|pid|date|timestamp|logdir|checkpoint_dir_name)$/,
        'bookkeeping',
      ],
      [/^(trial_id|experiment_(id|tag)|training_iteration|warmup_time)$/, 'bookkeeping'],
      [/^(time|timesteps|episodes|iterations)_(this_iter|total|since_restore)(_s)?$/, 'bookkeeping'],
      [/^neg_mean_loss$/, 'statistic'],
      [/^_metric$/, 'result'],
    ],
    blankIsNone: true,
    rest: 'metrics',
  },
  {
    // cv_results_ of GridSearchCV, RandomizedSearchCV and the halving searches. Every scorer is higher where better.
    name: 'scikit-learn',
    marks: [[/^mean_test_/, /^(param_|(rank|std|split0)_test_)/]],
    parts: [
      [/^(param_|n_resources$)/, 'setting'],
      [/^mean_test_/, 'result'],
      [/^(split\d+|std|rank)_(test|train)_/, 'statistic'],
      [/^(params($|\.)|iter$|(mean|std)_(fit|score)_time$)/, 'bookkeeping'],
    ],
    rest: 'metrics',
    blankIsNone: true,
    better: [{ of: /^mean_(test|train)_/, way: 'higher' }],
  },
  {
    // CSVLogger's metrics.csv. A metric that is logged both on each step and on each epoch gets both endings.
    name: 'Lightning',
    marks: [[/^epoch$/i, /^step$/i]],
    staggered: true,
    parts: [
      [/^epoch$/i, 'setting'],
      [/^(step|hp_metric|created_at)$/i, 'bookkeeping'],
    ],
  },
  {
    // -rf csv and scsv (XSVResultFormat), -rf text, and -rf json.
    name: 'JMH',
    marks: [[/^Benchmark$/, /^Mode$/, /^Score$/], [/^primaryMetric\.score$/]],
    parts: [
      [/^(Param: |params\.|\(.+\)$|(benchmark|mode|threads|jdkVersion)$)/i, 'setting'],
      [/^(Score|primaryMetric\.score)$/, 'result'],
      [/^secondaryMetrics\..*\.score$/, 'metric'],
      [
        /^(Units?$|.*\.scoreUnit$|Samples$|Cnt$|forks$|jmhVersion$|jvm|vm[A-Z]|warmup|measurement)/,
        'bookkeeping',
      ],
      [/^(Score Error|Error$|primaryMetric\.|secondaryMetrics\.)/, 'statistic'],
    ],
    better: { by: /^mode$/i, higher: /^thrpt$/, lower: /^(avgt|sample|ss)$/ },
    label: { column: /^Benchmark$/, form: 'secondary' },
  },
  {
    // --benchmark_format=csv, json and console. It picks the number of iterations by how long one takes.
    name: 'Google Benchmark',
    marks: [[/^name$/, /^real_time$/, /^cpu_time$/]],
    parts: [
      [/^threads$/, 'setting'],
      [/^real_time$/, 'result'],
      [/^(cpu_time|iterations|(bytes|items)_per_second|(cpu|real)_coefficient|big_o|rms)$/, 'statistic'],
      [/^(name|run_(name|type)|(family|per_family_instance|repetition)_index|repetitions)$/, 'bookkeeping'],
      [
        /^(time_unit|label|aggregate_(name|unit)|error_(occurred|message)|skip(ped|_message))$/,
        'bookkeeping',
      ],
    ],
    rest: 'metrics',
    label: { column: /^name$/, form: 'arguments' },
  },
  {
    // --export-csv (src/export/csv.rs), --export-json and --export-markdown.
    name: 'hyperfine',
    marks: [
      [/^command$/, /^mean$/, /^stddev$/],
      [/^Command$/, /^Mean \[/, /^Relative$/],
    ],
    parts: [
      [/^parameters?[_.]/, 'setting'],
      [/^(mean|Mean \[\S+\])$/, 'result'],
      [/^((stddev|median|user|system|min|max|Relative)$|times\.|(Mean|Min|Max) \[|Relative )/, 'statistic'],
      [/^(command$|exit_codes\.|memory_usage_byte\.)/i, 'bookkeeping'],
    ],
    better: [{ of: /^(mean|median|user|system|min|max)\b/i, way: 'lower' }],
    label: { column: /^command$/i, form: 'command' },
  },
  {
    // --benchmark-json, and "compare --csv" (pytest_benchmark/csv.py).
    name: 'pytest-benchmark',
    marks: [[/^name$/, /^(stats\.)?mean$/, /^(stats\.)?(iqr|rounds)$/]],
    parts: [
      [/^(params\.|param:)/, 'setting'],
      [/^(stats\.)?mean$/, 'result'],
      [/^(stats\.|(min|max|stddev|median|iqr|outliers|ops|rounds|iterations)$)/, 'statistic'],
      [/^((name|fullname|group|param|params)$|options\.)/, 'bookkeeping'],
    ],
    rest: 'metrics',
    better: [
      { of: /^(stats\.)?ops$/, way: 'higher' },
      { of: /^(stats\.)?(mean|median|min|max)$/, way: 'lower' },
    ],
    label: { column: /^name$/, form: 'test' },
  },
  {
    // Table output (TableExporter.scala): the run, the varied variables, the step, and then the reporters.
    name: 'NetLogo’s BehaviorSpace',
    marks: [[/^\[run number\]$/, /^\[step\]$/]],
    parts: [[/^\[run number\]$/, 'bookkeeping']],
    rest: { after: /^\[step\]$/ },
  },
  {
    // The worksheet of a design. Its factors are known by their values, and RunOrder says when each run was made.
    name: 'Minitab',
    marks: [[/^StdOrder$/, /^RunOrder$/]],
    parts: [[/^(StdOrder|CenterPt|PtType)$/, 'bookkeeping']],
  },
]
