- name: Remove the package, which takes Tacit out of PAM first
  ansible.builtin.package:
    name: "{{ 'tacit' if tacit_is_file | bool else tacit_package }}"
    state: absent

- name: Delete this role's files
  ansible.builtin.file:
    path: "{{ tacit_item }}"
    state: absent
  loop: ["{{ tacit_drop_in }}", "{{ tacit_cache }}"]
  loop_control:
    loop_var: tacit_item
