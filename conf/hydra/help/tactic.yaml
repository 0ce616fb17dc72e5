app_name: tactic run
header: ""
footer: ""
template: |
  usage: tactic run [KEY=VALUE ...] [flags]

  Score a method on a benchmark instance. Finished jobs are stored, not repeated.

  Examples:
    tactic run method=tactic data=sachs out=outputs/sachs
    tactic run +experiment=as_written
    tactic run -m mechanism=rff,linear method=pc,tactic 'seed=range(10)' store=outputs/mine
    tactic run -m method=cam,score 'seed=range(50)'

  Groups (GROUP=OPTION chooses one, and GROUP.KEY=VALUE changes a setting):
  $APP_CONFIG_GROUPS
  Flags:
  --show : Print the first job's resolved settings, and run nothing
  --dry-run : List the jobs, stored or not, and run nothing
  $FLAGS_HELP
