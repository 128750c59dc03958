version: 2
title: {{ spec.title[:256] | json }}
description: {{ ("Submit " ~ module ~ ", which learns from training data and predicts held-out rows.") | json }}
image: logo.png
terms: pages/terms.md
docker_image: {{ image | json }}
enable_detailed_results: true
pages:
  - {title: Overview, file: pages/overview.md}
  - {title: Evaluation, file: pages/evaluation.md}
  - {title: Data, file: pages/data.md}

tasks:
{% for phase in phases %}
  - index: {{ loop.index0 }}
    name: {{ (spec.title[:240] ~ ", " ~ phase.name) | json }}
    description: {{ phase.item.test.name | json }}
    ingestion_program: ingestion_program
    input_data: input_data/{{ phase.name }}
    scoring_program: scoring_program
    reference_data: reference_data/{{ phase.name }}
{% endfor %}

{# Codabench cuts a date that is not quoted to midnight. #}
phases:
{% for phase in phases %}
  - index: {{ loop.index0 }}
    name: {{ phase.name | capitalize }}
    description: {{ phase.item.test.name | json }}
    start: "{{ phase.start.strftime("%Y-%m-%d %H:%M:%S") }}"
    end: "{{ phase.end.strftime("%Y-%m-%d %H:%M:%S") }}"
    tasks: [{{ loop.index0 }}]
    execution_time_limit: {{ seconds }}
{% if loop.first %}
    max_submissions_per_day: {{ daily_limit }}
    max_submissions: {{ daily_limit * ((phase.end - phase.start).days + 2) }}
    starting_kit: starting_kit
    public_data: public_data
{% else %}
    max_submissions_per_day: 1
    max_submissions: 1
    auto_migrate_to_this_phase: true
    hide_output: true
{% endif %}
{% endfor %}

leaderboards:
  - title: Results
    key: results
    submission_rule: Force_Last
    columns:
{% for column in columns %}
      - {title: {{ column.title | json }}, key: {{ column.key | json }}, index: {{ loop.index0 }}, sorting: {{ column.order }}, precision: 4}
{% endfor %}
      - {title: Points, key: {{ points }}, index: {{ columns | length }}, sorting: desc, precision: 4, hidden: true}
