# `prefect deploy --all` in this folder schedules Vedette on a work pool. See docs/operating.md.
name: vedette
prefect-version: 3.9.8

deployments:
  - name: advisories
    description: Poll the advisory databases, and any other source that is past its time.
    entrypoint: vedette/flows/watch.py:watch
    parameters: {group: advisories}
    schedules: [{cron: "17 * * * *", timezone: UTC}]
    work_pool: {name: vedette}

  - name: vendors
    description: Poll labs, platforms, independent research and taxonomies.
    entrypoint: vedette/flows/watch.py:watch
    parameters: {group: vendors}
    schedules: [{cron: "37 */3 * * *", timezone: UTC}]
    work_pool: {name: vedette}

  - name: papers
    description: Poll arXiv, the scholarly indexes and curated lists.
    entrypoint: vedette/flows/watch.py:watch
    parameters: {group: papers}
    schedules: [{cron: "47 5 * * *", timezone: UTC}]
    work_pool: {name: vedette}

  - name: publications
    description: Check which preprints a venue has accepted.
    entrypoint: vedette/flows/watch.py:watch
    parameters: {group: publications}
    schedules: [{cron: "7 4 * * 0", timezone: UTC}]
    work_pool: {name: vedette}

  - name: resolution
    description: Look up the papers whose turn has come, for an acceptance, a DOI, a correction or a retraction.
    entrypoint: vedette/flows/watch.py:resolution
    schedules: [{cron: "27 2 * * *", timezone: UTC}]
    work_pool: {name: vedette}

  - name: digest
    description: Leave the past week's briefing as an artifact.
    entrypoint: vedette/flows/watch.py:digest
    schedules: [{cron: "0 7 * * 1", timezone: UTC}]
    work_pool: {name: vedette}

  - name: portfolio
    description: Poll everything that is due, on demand.
    entrypoint: vedette/flows/watch.py:watch
    work_pool: {name: vedette}
