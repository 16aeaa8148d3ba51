tacit_package: tacit
tacit_config: ""
tacit_services: []
tacit_state: present
