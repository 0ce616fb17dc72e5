# The default: worker processes divide this machine.
_target_: hydra_plugins.tactic_launcher.WorkerLauncher
n_jobs: -1  # -1 is one worker a core, or one a GPU where jobs train on one; -2 leaves a core free; 1 runs jobs in turn
