- name: Install the package from a repository
  ansible.builtin.package:
    name: "{{ tacit_package }}"
  when: not tacit_is_file | bool

- name: Copy the package file
  ansible.builtin.copy:
    src: "{{ tacit_package }}"
    dest: "{{ tacit_cache }}/"
    mode: "0644"
    directory_mode: "0755"
  when: tacit_is_file | bool

- name: Install the package file
  ansible.builtin.command:
    argv: "{{ tacit_installers[tacit_suffix] + [tacit_copy] }}"
  environment: {LC_ALL: C, DEBIAN_FRONTEND: noninteractive}
  register: tacit_install
  changed_when: tacit_install.stdout is not search('(?i)tacit is already the newest version|nothing to do')
  when: tacit_is_file | bool and not ansible_check_mode

- name: See whether there is a Tacit to check
  ansible.builtin.stat:
    path: /usr/bin/tacit
    get_checksum: false
  register: tacit_program
  changed_when: not tacit_program.stat.exists
  when: ansible_check_mode

- name: Configure and enable
  when: not ansible_check_mode or tacit_program.stat.exists
  block:
    - name: Write the configuration
      ansible.builtin.copy:
        content: "{{ tacit_config }}"
        dest: "{{ tacit_drop_in }}"
        owner: root
        group: root
        mode: "0644"
        # Under its final name, the draft is checked in place of the file that it replaces.
        validate: >-
          sh -c 'd=$(mktemp -d) && trap "rm -r $d" EXIT && cp "$1" "$d/$2" && tacit policy check "$d/$2"'
          sh %s {{ tacit_drop_in | basename }}
      register: tacit_written
      when: tacit_config | length > 0

    - name: Delete the configuration
      ansible.builtin.file:
        path: "{{ tacit_drop_in }}"
        state: absent
      register: tacit_deleted
      when: tacit_config | length == 0

    - name: Run the agent, with that configuration
      ansible.builtin.systemd:
        name: tacitd
        enabled: true
        state: "{{ 'reloaded' if tacit_written is changed or tacit_deleted is changed else 'started' }}"

    - name: Enable the services
      ansible.builtin.command:
        argv: >-
          {{ ['tacit', 'enable', tacit_service.name, '--json', '--dry-run' if ansible_check_mode else '--yes']
          + (['--profile', tacit_service.profile] if tacit_service.profile is defined else [])
          + (['--second-factor'] if tacit_service.second_factor | default(false) | bool else []) }}
      vars:
        tacit_service: "{{ tacit_item if tacit_item is mapping else {'name': tacit_item} }}"
        # In check mode the configuration is not written, so a profile that it defines may be unknown.
        tacit_unsure: "{{ ansible_check_mode and tacit_written is changed }}"
      loop: "{{ tacit_services }}"
      loop_control:
        loop_var: tacit_item
      check_mode: false
      register: tacit_enable
      changed_when: tacit_enable.rc != 0 or (tacit_enable.stdout | from_json).changed
      failed_when: tacit_enable.rc != 0 and not tacit_unsure | bool
