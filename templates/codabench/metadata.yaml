command: python3 $program/{{ step }}.py $input $output{{ " $submission_program" if step == "ingestion" else "" }}
