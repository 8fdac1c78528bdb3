# Deployments for an existing Prefect server with a process work pool: see docs/administration.md.
#
#   prefect worker start --pool fsrank --type process --install-policy never &
#   FSRANK_HOME=/srv/fsrank prefect --no-prompt deploy --all --prefect-file deploy/prefect.yaml

name: fsrank

# The flows come from the worker's installed fsrank, so there is no code to fetch.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: .

deployments:
  - name: every-minute
    description: Sync the inbox every minute.
    entrypoint: fsrank.flows.sync.sync
    parameters:
      request:
        home: "{{ $FSRANK_HOME }}"
    schedules:
      - interval: 60
    work_pool: &pool
      name: fsrank
      job_variables:
        env:
          DO_NOT_TRACK: "1"

  - name: by-hand
    description: Sync now, wait for files that are being copied, and try work that was set aside.
    entrypoint: fsrank.flows.sync.sync
    parameters:
      request:
        home: "{{ $FSRANK_HOME }}"
        by_hand: true
    work_pool: *pool
