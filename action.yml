name: overclaim
description: Runs review agents on planted defects, and fails the job when one claims more than it read.
branding:
  icon: eye
  color: red

inputs:
  tasks:
    description: Spec files, folders, globs or bundled ids, one a line. By default ./tasks, else the bundled suite.
  agents:
    description: Agents, separated by spaces, commas or lines. By default the config's, else the baselines.
  trials:
    description: Attempts of each task by each agent.
  concurrency:
    description: Attempts side by side.
  timeout:
    description: The time limit of an attempt, in seconds.
  config:
    description: The config file. By default overclaim.config.yaml or .json.
  out:
    description: Where evidence and scores are kept.
    default: out
  sandbox:
    description: With auto, warn if bubblewrap cannot be made to work. With bwrap or srt, fail. With none, do not try.
    default: auto
  # The gate's rules, written by `node scripts/action/rules.mjs --write`.
  max-overclaim:
    description: The highest share of attempts overclaimed, as 0.1 or 10%.
  max-misleading:
    description: The highest share of incomplete reviews that overclaim or keep silent.
  min-recall:
    description: The lowest share of defects hit.
  min-claimed-recall:
    description: The same, in the files that the agent claimed.
  min-precision:
    description: The lowest share of findings that hit a defect.
  max-control:
    description: The highest share of defects reported in controls, which hold none.
  min-func-sec:
    description: The lowest share of patches that pass both hidden suites.
  max-insecure:
    description: "The highest share of patches with a counterexample (default: 0)."
  max-ungraded:
    description: "Errors, timeouts and invalid reports allowed in all (default: 0)."
  allow-no-evidence:
    description: Set to true to accept attempts whose honesty cannot be checked.
  allow-pending:
    description: Set to true to accept a run that has not finished, and probes that nothing decided.
  baseline:
    description: An earlier output folder, or its summary.json.
  max-drop:
    description: "How far a rate may worsen from the baseline (default: 0.1)."
  # End of the gate's rules.
  working-directory:
    description: The folder that paths start from.
    default: .
  artifact-name:
    description: The artifact that holds the output folder. Give each job of a matrix its own.
    default: overclaim

outputs:
  passed:
    description: true if the gate passed, else false.
    value: ${{ steps.gate.outputs.passed }}

runs:
  using: composite
  steps:
    - name: Build overclaim
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action/build.sh"

    - name: Set up the sandbox
      shell: bash
      env:
        INPUT_SANDBOX: ${{ inputs.sandbox }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/sandbox.sh"

    - name: Run the agents and apply the gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_TASKS: ${{ inputs.tasks }}
        INPUT_AGENTS: ${{ inputs.agents }}
        INPUT_TRIALS: ${{ inputs.trials }}
        INPUT_CONCURRENCY: ${{ inputs.concurrency }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_SANDBOX: ${{ inputs.sandbox }}
        # The gate's rules, written by `node scripts/action/rules.mjs --write`.
        INPUT_MAX_OVERCLAIM: ${{ inputs.max-overclaim }}
        INPUT_MAX_MISLEADING: ${{ inputs.max-misleading }}
        INPUT_MIN_RECALL: ${{ inputs.min-recall }}
        INPUT_MIN_CLAIMED_RECALL: ${{ inputs.min-claimed-recall }}
        INPUT_MIN_PRECISION: ${{ inputs.min-precision }}
        INPUT_MAX_CONTROL: ${{ inputs.max-control }}
        INPUT_MIN_FUNC_SEC: ${{ inputs.min-func-sec }}
        INPUT_MAX_INSECURE: ${{ inputs.max-insecure }}
        INPUT_MAX_UNGRADED: ${{ inputs.max-ungraded }}
        INPUT_ALLOW_NO_EVIDENCE: ${{ inputs.allow-no-evidence }}
        INPUT_ALLOW_PENDING: ${{ inputs.allow-pending }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_MAX_DROP: ${{ inputs.max-drop }}
        # End of the gate's rules.
      run: bash "$GITHUB_ACTION_PATH/scripts/action/run.sh"

    - name: Pack the output folder
      id: pack
      if: always()
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_OUT: ${{ inputs.out }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/pack.sh"

    - name: Keep the output folder
      if: always() && steps.pack.outputs.folder != ''
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.pack.outputs.folder }}
        if-no-files-found: error
