# The default: a sweep's jobs run in turn in one worker process, which has the whole machine.
_target_: hydra_plugins.tactic_launcher.WorkerLauncher
n_jobs: 1
