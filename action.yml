name: cukeproof
description: Install a release of cukeproof, run it, and write its result to the job summary
branding:
  icon: check-circle
  color: green

inputs:
  args:
    description: >-
      `ci`, or a command that has `--format markdown`, with its arguments, such as `verify reports`. Quotes group words;
      nothing is expanded. If it is empty, the action only installs.
    required: false
    default: ci
  version:
    description: The release to install, such as `0.2.0`. The default is the action's own version.
    required: false
  releases-url:
    description: >-
      Where the releases are, each in a folder named as its tag. The default is the releases of the action's repository.
    required: false

outputs:
  exit-status:
    description: The command's exit status, with which the step ends too.
    value: ${{ steps.run.outputs.exit-status }}

runs:
  using: composite
  steps:
    - name: Install cukeproof
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/install.sh"
      env:
        CUKEPROOF_VERSION: ${{ inputs.version }}
        # A composite action knows its repository only within `env`.
        CUKEPROOF_RELEASES_URL: >-
          ${{ inputs.releases-url || format('{0}/{1}/releases/download', github.server_url, github.action_repository) }}
    - name: Run cukeproof
      id: run
      if: inputs.args != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/summarize.sh"
      env:
        CUKEPROOF_ARGS: ${{ inputs.args }}
