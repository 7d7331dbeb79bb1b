name: shipmoor
description: Check a change against what was asked of it, and fail the job unless it holds.
branding:
  icon: anchor
  color: blue

inputs:
  command:
    description: claim-check, scan or test-evidence.
    default: claim-check
  intent:
    description: For claim-check, what the change was asked to do, such as the pull request's title.
  reports:
    description: JUnit XML to use instead of running the suite, one glob a line.
  args:
    description: More arguments for the command, one a line.
  working-directory:
    description: Where the repository is checked out.
    default: .
  upload-sarif:
    description: Send the findings to code scanning. Needs write permission for security-events.
    default: "false"
  signing-key:
    description: A private key in PEM form, from a secret, that signs the statement.
  release-url:
    description: Where releases are served. Without it, shipmoor is built from this action's own source.
  version:
    description: With release-url, the release to install.
    default: latest
  binary:
    description: A shipmoor that is already installed, to use instead.

outputs:
  exit-code:
    description: 0 pass, 1 the gate fired, 2 usage error, 3 operational failure, 4 inconclusive.
    value: ${{ steps.check.outputs.exit-code }}
  verdict:
    description: For claim-check, READY, READY_WITH_GAPS, INCONCLUSIVE or BLOCKED.
    value: ${{ steps.check.outputs.verdict }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.check.outputs.sarif }}
  statement:
    description: For claim-check, the path of the verification summary. Its bundle is beside it.
    value: ${{ steps.check.outputs.statement }}

# Inputs reach the scripts as variables. Pasted into a script, a pull request's title would run as code.
runs:
  using: composite
  steps:
    - name: Install shipmoor
      if: inputs.binary == ''
      shell: bash
      env:
        SHIPMOOR_INSTALL_URL: ${{ inputs.release-url }}
        SHIPMOOR_VERSION: ${{ inputs.version }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/install.sh"

    - name: Check the change
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_INTENT: ${{ inputs.intent }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_ARGS: ${{ inputs.args }}
        SHIPMOOR_SIGNING_PEM: ${{ inputs.signing-key }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/check.sh"

    - name: Upload the findings
      if: inputs.upload-sarif == 'true' && steps.check.outputs.sarif != ''
      # A repository without code scanning refuses the upload, which says nothing about the change.
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        category: shipmoor-${{ inputs.command }}

    - name: Apply the verdict
      shell: bash
      env:
        EXIT_CODE: ${{ steps.check.outputs.exit-code }}
      run: exit "${EXIT_CODE:-3}"
