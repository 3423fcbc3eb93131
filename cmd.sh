# shellcheck shell=bash disable=SC2034
# How jobs launch. Any launcher with the command line of Kaldi's run.pl will do, such as
# "slurm.pl --mem 4G" or "queue.pl --num-threads 8". The option --cmd replaces both of these.
job_cmd="utils/run.py"   # --nj jobs at a time, one thread each
train_cmd="utils/run.py" # one job, with all its cores or a GPU
