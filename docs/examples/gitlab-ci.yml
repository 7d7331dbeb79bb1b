# Set SHIPMOOR_INSTALL_URL among the project's CI/CD variables.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

default:
  image: python:3.13
  before_script:
    - pip install . pytest

tests:
  parallel:
    matrix:
      - SHARD: [unit, integration]
  script:
    - pytest "tests/$SHARD" --junitxml="reports/$SHARD.xml"
  artifacts:
    when: always
    paths: [reports/]

claim-check:
  needs: [tests]
  when: always
  variables:
    GIT_DEPTH: "0"
    SHIPMOOR_INSTALL_DIR: /usr/local/bin
  script:
    - curl -fsSL "$SHIPMOOR_INSTALL_URL/latest/download/install.sh" | sh
    - git fetch origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - shipmoor claim-check --intent-prompt="$CI_MERGE_REQUEST_TITLE" --report "reports/*.xml"
  artifacts:
    when: always
    paths: [.shipmoor/claim-check.*.json]
