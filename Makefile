PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBEXECDIR ?= $(PREFIX)/libexec
UNITDIR ?= $(PREFIX)/lib/systemd/system
LICENSEDIR ?= $(PREFIX)/share/licenses/tacit
SYSUSERSDIR ?= $(PREFIX)/lib/sysusers.d
# libpam, the bus and polkit look only in their own folders, whatever the prefix.
PAMDIR ?= $(patsubst %/pam_permit.so,%,$(firstword \
	$(wildcard /usr/lib/$(shell uname -m)*/security/pam_permit.so /usr/lib64/security/pam_permit.so \
	/usr/lib/*/security/pam_permit.so) /usr/lib/security/pam_permit.so))
DBUSDIR ?= /usr/share/dbus-1/system.d
POLKITDIR ?= /usr/share/polkit-1/actions

CARGO ?= cargo
TARGET := $(or $(CARGO_TARGET_DIR),target)
RELEASE := $(TARGET)/release
DRIVER := $(TARGET)/pam-driver
SOURCES := Cargo.toml Cargo.lock $(shell find agent pam-module tools etc/dbus -type f)

# The module is built by itself: in a workspace build it would get the agent's tokio features, which leave
# threads and descriptors in the host.
define build
$(CARGO) build --locked $(1) --workspace --exclude pam-tacit --exclude tacit-tests
$(CARGO) build --locked $(1) --package pam-tacit
endef

.PHONY: all demo test test-vm bench eval install uninstall

all: $(RELEASE)/.built

# A stamp, so that `sudo make install` needs no cargo after `make`.
$(RELEASE)/.built: $(SOURCES)
	@tools/packages.sh build
	$(call build,--release)
	@touch $@

$(DRIVER): tests/pam-driver.c
	@tools/packages.sh build run
	@mkdir -p $(TARGET)
	$(CC) -O2 -Wall -Wextra -o $@ $< -lpam -lcrypt

demo: all $(DRIVER)
	@tools/packages.sh run
	@$(RELEASE)/tacit-sim run --seed 1 -- tools/demo.sh $(DRIVER)
	@$(RELEASE)/tacit-screen --gallery $(TARGET)/scenes --size 1280x800 >/dev/null
	@printf '\nPictures of every scene of the screen are in %s.\n' $(TARGET)/scenes

test: $(DRIVER)
	@tools/packages.sh build run video
	$(call build)
	$(CARGO) test --locked --workspace

test-vm: all
	@tools/packages.sh guest
	tests/vm/build.sh $(TARGET)/vm
	TACIT_TARGET=$(TARGET) TACIT_DATA="$(DATA)" python3 -B -m unittest discover -v -s tests/vm $(addprefix -k ,$(ONLY))

bench: all $(DRIVER)
	@tools/packages.sh run bench video
	$(CARGO) build --locked --release --package tacit-screen --example bench
	python3 -B tests/bench.py $(RELEASE) $(DRIVER) $(DATA) $(BASELINES)

# Whether DATA holds the public corpora, and not only a lab's own recordings.
PUBLIC = [ -d "$(DATA)/voice/asc-mono" ]
ALTERED := $(abspath $(TARGET)/eval/altered)
# As quick as a release build where the time goes, without its linking for every test.
QUICK_MATHS := $(foreach crate,tacit-factors matrixmultiply,$(foreach setting,opt-level=3 debug-assertions=false, \
	--config profile.dev.package.$(crate).$(setting)))

eval: all
	@test -d "$(DATA)" || { echo 'Give DATA=DIR, where DIR/pattern, DIR/emg and DIR/voice hold the corpora.' >&2; exit 2; }
	@rm -rf "$(ALTERED)" && mkdir -p $(TARGET)/eval
	if $(PUBLIC); then tools/packages.sh eval && python3 tools/voice_conditions.py "$(DATA)/voice" "$(ALTERED)/voice"; fi
	if $(PUBLIC); then set -- --altered "$(ALTERED)"; fi; $(RELEASE)/tacit eval "$(DATA)/" "$$@" \
		--report $(TARGET)/eval/report.html --plot $(TARGET)/eval/accuracy.svg --json >$(TARGET)/eval/figures.json
	@echo 'The report is $(TARGET)/eval/report.html.'
	if $(PUBLIC); then DATA="$$(realpath "$(DATA)")" CONDITIONS="$(ALTERED)/voice" $(CARGO) test --locked $(QUICK_MATHS) \
		--package tacit --package tacit-sensors --tests --no-fail-fast -- --ignored --nocapture --test-threads=1; fi

install: all
	install -Dm755 $(RELEASE)/tacit "$(DESTDIR)$(BINDIR)/tacit"
	install -Dm755 -t "$(DESTDIR)$(LIBEXECDIR)" $(RELEASE)/tacitd $(RELEASE)/tacit-screen
	install -Dm644 etc/systemd/tacit.sysusers "$(DESTDIR)$(SYSUSERSDIR)/tacit.conf"
	install -Dm644 $(RELEASE)/libpam_tacit.so "$(DESTDIR)$(PAMDIR)/pam_tacit.so"
	install -Dm644 -t "$(DESTDIR)$(DBUSDIR)" etc/dbus/org.tacit.Agent1.conf
	install -Dm644 -t "$(DESTDIR)$(POLKITDIR)" etc/polkit/org.tacit.policy
	sed 's|@LIBEXECDIR@|$(LIBEXECDIR)|; s|@BINDIR@|$(BINDIR)|' etc/systemd/tacitd.service.in | \
		install -Dm644 /dev/stdin "$(DESTDIR)$(UNITDIR)/tacitd.service"
	install -Dm644 -t "$(DESTDIR)$(LICENSEDIR)" LICENSE-* $(wildcard agent/*/*/LICENSE-* agent/factors/src/*/LICENSE-* \
		agent/factors/src/*/*/LICENSE-*)
	install -dm755 "$(DESTDIR)/etc/tacit" "$(DESTDIR)/etc/tacit/tacit.d"
	test -e "$(DESTDIR)/etc/tacit/tacit.toml" || install -m644 etc/tacit.toml "$(DESTDIR)/etc/tacit"
	@if $(LIVE); then systemd-sysusers "$(SYSUSERSDIR)/tacit.conf" && \
		systemctl daemon-reload && systemctl reload dbus && \
		{ "$(BINDIR)/tacit" policy check || { echo 'Mend that, then run: systemctl restart tacitd' >&2; exit 1; }; } && \
		systemctl try-restart tacitd; fi

# The configuration and the enrolments stay.
uninstall:
	@if grep -RsHE '^[^#]*pam_tacit\.so' "$(DESTDIR)/etc/pam.d" "$(DESTDIR)/usr/lib/pam.d" | grep .; then \
		echo 'Take these lines out first: a stack that names a missing module can lock you out.' >&2; exit 1; fi
	@if $(LIVE); then systemctl disable --now tacitd || true; fi
	rm -f "$(DESTDIR)$(BINDIR)/tacit" "$(DESTDIR)$(LIBEXECDIR)/tacitd" "$(DESTDIR)$(PAMDIR)/pam_tacit.so" \
		"$(DESTDIR)$(DBUSDIR)/org.tacit.Agent1.conf" "$(DESTDIR)$(POLKITDIR)/org.tacit.policy" \
		"$(DESTDIR)$(UNITDIR)/tacitd.service" "$(DESTDIR)$(LIBEXECDIR)/tacit-screen" \
		"$(DESTDIR)$(SYSUSERSDIR)/tacit.conf"
	rm -f "$(DESTDIR)$(LICENSEDIR)"/LICENSE-*

# Whether we are installing into a system that is running.
LIVE = [ -z "$(DESTDIR)" ] && [ -d /run/systemd/system ]
