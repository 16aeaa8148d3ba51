- name: Check tacit_state
  ansible.builtin.assert:
    that: tacit_state in ['present', 'absent']
    quiet: true

- name: Bring Tacit to that state
  ansible.builtin.include_tasks: "{{ tacit_state }}.yml"
