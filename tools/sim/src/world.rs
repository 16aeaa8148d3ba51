//! A private machine in a temporary folder: a bus, the stand-ins, the sensors and the real agent.

use std::{
    fs::{self, File, Permissions},
    io::{BufRead, BufReader},
    os::{
        fd::AsFd,
        unix::fs::{OpenOptionsExt, PermissionsExt, symlink},
    },
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use tacit_factors::Factor;
use tacit_protocol::{Client, ClientError, EnrollMode, Sitting};
use tempfile::TempDir;
use tokio::{
    net::{UnixListener, UnixStream},
    runtime::Runtime,
};
use zbus::{Connection, connection::Builder};

use crate::{
    Machine, Pacing, Password, Person, Session,
    chair::Chair,
    cyton::Cyton,
    logind::{self, Shared},
    pad::Pad,
    polkit,
    process::Daemon,
    recall::{Days, Habit, Sitter},
    room::SoundCard,
};

/// The simulated touchpad's name in the configuration.
pub const PAD: &str = "Simulated touchpad";
/// For the agent to start, or to answer, on a busy machine.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Setup {
    /// The folder with `tacitd` and `libpam_tacit.so`.
    pub binaries: PathBuf,
    /// Who sits at the seat. The account's password is set, whatever the host says.
    pub user: String,
    pub uid: u32,
    /// For the service `tacit`.
    pub profile: &'static str,
    pub seed: u64,
    /// Clears the lockout after every attempt.
    pub reset: bool,
}

// The fields are dropped in this order.
pub struct World {
    agent: Option<Daemon>,
    stand_ins: Connection,
    runtime: Runtime,
    _bus: Daemon,
    machine: Shared,
    pad: Arc<Pad>,
    setup: Setup,
    folder: TempDir,
}

impl World {
    /// With nobody enrolled, the owner in the chair, and the pad unpaced.
    pub fn start(setup: Setup) -> Result<Self> {
        // Open to others, since a command under test may change its uid.
        let folder = tempfile::Builder::new()
            .prefix("tacit-sim-")
            .permissions(Permissions::from_mode(0o755))
            .tempdir()?;
        let root = folder.path();
        lay_out(root, &setup)?;
        let bus = start_bus(root)?;

        let session = Some(Session { uid: setup.uid, user: setup.user.clone(), ..Session::default() });
        let machine = Machine {
            active: session.clone(),
            caller: session,
            behind: None,
            lid_shut: false,
            going_to_sleep: false,
            polkit: Password::Typed,
        };
        let machine = Shared(Arc::new(Mutex::new(machine)));
        let pad = Arc::new(Pad::new(Chair::new(setup.seed, root.join("person"))?));
        pad.chair.cyton.plug(&root.join("cyton"))?;
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let stand_ins = runtime.block_on(async {
            let connection = Builder::unix_stream(UnixStream::connect(root.join("bus")).await?.into_std()?)
                .build()
                .await?;
            logind::serve(&connection, &machine).await?;
            polkit::serve(&connection, &machine).await?;
            let resets = setup.reset.then(|| (root.join("bus"), setup.user.clone()));
            tokio::spawn(serve_pad(UnixListener::bind(root.join("pad"))?, pad.clone(), resets));
            tokio::spawn(serve_sound(UnixListener::bind(root.join("sound"))?, pad.chair.clone()));
            anyhow::Ok(connection)
        })?;

        let mut world = Self { agent: None, stand_ins, runtime, _bus: bus, machine, pad, setup, folder };
        world.seat(Person::Owner)?;
        world.start_agent()?;
        Ok(world)
    }

    /// A file or folder of this world: `bus`, `pad`, `cyton`, `sound`, `pam`, `pam_tacit.so`, `etc`, `state` or `agent.log`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn machine(&self) -> MutexGuard<'_, Machine> {
        self.machine.get()
    }

    pub fn pace(&self, pacing: Pacing) {
        *self.pad.pacing.lock().expect("no holder panics") = pacing;
        self.cyton().alter(|conditions| conditions.pacing = pacing);
        self.card().pace(pacing);
    }

    /// It is plugged in at `cyton`.
    pub fn cyton(&self) -> &Cyton {
        &self.pad.chair.cyton
    }

    pub fn card(&self) -> &SoundCard {
        &self.pad.chair.card
    }

    /// Has `person` speak, whoever draws.
    pub fn lend_voice(&self, person: Person) {
        *self.pad.chair.other_voice.lock().expect("no holder panics") = Some(person);
    }

    /// From now on, whatever is asked for. At first it is "ma".
    pub fn say(&self, syllable: &str) {
        self.pad.chair.people().syllable = syllable.to_owned();
    }

    /// Whether people draw over the whole pad, which stands for the grid.
    pub fn aim_at_grid(&self, on_grid: bool) {
        self.pad.change_people(|people| people.on_grid = on_grid);
    }

    /// Has the owner, and those who replay them, draw so that the stroke alone decides nothing.
    pub fn rely_on_voice(&self) {
        self.pad.change_people(|people| people.relies_on_voice = true);
    }

    pub fn seat(&self, person: Person) -> Result<()> {
        Self::seat_in(self.folder.path(), person)
    }

    /// Changes who is at the pad of the world in `folder`.
    pub fn seat_in(folder: &Path, person: Person) -> Result<()> {
        Ok(fs::write(folder.join("person"), format!("{person:?}"))?)
    }

    /// Enrols whoever is at the pad, through the agent.
    pub fn enrol(&self, factor: Factor) -> Result<()> {
        let sitting = Sitting { user: self.setup.user.clone(), tone: Some(true), ..Sitting::default() };
        self.ask(async |agent| agent.enroll(factor.name(), EnrollMode::New, &sitting, drop, drop).await)?;
        Ok(())
    }

    /// Imports two generated days, and gives the agent the file `frame` for a display, which the service `tacit`
    /// takes only for pictures. Strokes then decide nothing alone.
    pub fn enrol_recall(&mut self) -> Result<()> {
        let (Setup { user, uid, seed, reset, .. }, frame) = (&self.setup, self.path("frame"));
        let config = fs::read_to_string(self.path("etc/tacit.toml"))?
            .replace("[[rule]]\nservices", "[[rule]]\nscreen = false\nservices")
            .replace("display = \"none\"", &format!("display = '{}'", frame.display()));
        self.write("etc/tacit.toml", &config)?;
        // The renderer stays with whoever runs this, since the programs may be closed to others.
        self.write("etc/passwd", &passwd(user, *uid, nix::unistd::geteuid().as_raw()))?;
        let days = Days::new(*seed);
        let scenes = postcard::to_stdvec(&days.scenes()?)?;
        let scenes = tacit_protocol::sealed(|file| file.write_all(&scenes))?;
        self.ask(async |agent| agent.import_scenes(user, scenes.as_fd()).await)?;
        let mut sitter = Sitter::new(days, frame, *seed);
        if *reset {
            sitter.keep_stocked(&self.path(&format!("state/users/{uid}-{user}/recall-pictures")))?;
        }
        *self.pad.sitter() = Some(sitter);
        self.pad.change_people(|people| people.relies_on_recall = true);
        self.start_agent()
    }

    pub fn answer_pictures(&self, habit: Habit) {
        self.pad.sitter().iter_mut().for_each(|sitter| sitter.habit = habit);
    }

    pub fn ask<T>(
        &self,
        call: impl AsyncFnOnce(&mut Client) -> Result<T, ClientError>,
    ) -> Result<T, ClientError> {
        self.runtime
            .block_on(async { call(&mut Client::connect(Some(&self.path("bus")), PATIENCE).await?).await })
    }

    /// Announces, as logind does, that the machine is about to sleep.
    pub fn announce_sleep(&self) -> Result<()> {
        let signal = self.stand_ins.emit_signal(
            None::<&str>,
            logind::PATH,
            "org.freedesktop.login1.Manager",
            "PrepareForSleep",
            &true,
        );
        Ok(self.runtime.block_on(signal)?)
    }

    pub fn agent_pid(&self) -> Option<u32> {
        self.agent.as_ref().map(|agent| agent.0.id())
    }

    pub fn kill_agent(&mut self) {
        self.agent = None;
        let gone = || self.ask(async |_| Ok(())).is_err();
        let deadline = Instant::now() + PATIENCE;
        while !gone() && Instant::now() < deadline {}
    }

    /// In place of one that is running.
    pub fn start_agent(&mut self) -> Result<()> {
        self.kill_agent();
        let program = self.setup.binaries.join("tacitd");
        let mut command = Command::new(&program);
        for (option, name) in
            [("--config", "etc"), ("--accounts", "etc"), ("--state", "state"), ("--bus", "bus")]
        {
            command.arg(option).arg(self.path(name));
        }
        // A test may put a stand-in for systemd-creds there, and a file for its TPM.
        if self.path("tpm").exists() {
            command.arg("--tpm").arg(self.path("tpm/device"));
            command.env("PATH", format!("{}:/usr/bin:/bin", self.path("tpm").display()));
        }
        command
            .stdout(Stdio::null())
            .stderr(File::options().create(true).append(true).open(self.path("agent.log"))?);
        let mut agent = Daemon::spawn(&mut command)
            .with_context(|| format!("cannot start {}. Run make", program.display()))?;
        let deadline = Instant::now() + PATIENCE;
        while self.ask(async |_| Ok(())).is_err() {
            let starting = agent.0.try_wait()?.is_none() && Instant::now() < deadline;
            ensure!(starting, "the agent did not start: {}", fs::read_to_string(self.path("agent.log"))?);
            std::thread::sleep(Duration::from_millis(2));
        }
        self.agent = Some(agent);
        Ok(())
    }

    /// Writes a file of this world that the agent would trust.
    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        write(self.folder.path(), name, text)
    }
}

fn lay_out(root: &Path, Setup { binaries, user, uid, profile, .. }: &Setup) -> Result<()> {
    for folder in ["etc", "etc/tacit.d", "pam"] {
        fs::create_dir(root.join(folder))?;
        fs::set_permissions(root.join(folder), Permissions::from_mode(0o755))?;
    }
    let module = binaries.join("libpam_tacit.so");
    ensure!(module.exists(), "{} is missing. Run make", module.display());
    symlink(module, root.join("pam_tacit.so"))?;
    let here = root
        .to_str()
        .filter(|path| path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte)));
    let here =
        here.context("PAM files cannot name a folder with spaces or symbols. Set TMPDIR to a plainer one")?;
    let config = format!(
        "[[rule]]\nservices = [\"tacit\"]\nprofile = \"{profile}\"\n\n\
         [[device]]\nname = \"{PAD}\"\nsocket = \"{here}/pad\"\n\n\
         [emg]\nallow_virtual = true\nport = \"{here}/cyton\"\n\n\
         [voice]\nsocket = \"{here}/sound\"\n\n\
         [screen]\ndisplay = \"none\"\n"
    );
    write(root, "etc/tacit.toml", &config)?;
    write(root, "etc/passwd", &passwd(user, *uid, 65534))?;
    write(root, "etc/group", &format!("{user}:x:{uid}:\n"))?;
    write(root, "etc/shadow", &format!("{user}:$simulated$password:::::::\n"))?;
    write(
        root,
        "pam/tacit",
        &format!(
            "auth required {here}/pam_tacit.so start=now bus={here}/bus\naccount required pam_permit.so\n"
        ),
    )?;
    write(root, "pam/other", "")?;
    write(root, "tacit.conf", include_str!("../../../etc/dbus/org.tacit.Agent1.conf"))?;
    write(root, "bus.conf", &include_str!("bus.conf").replace("@UID@", &nix::unistd::geteuid().to_string()))
}

fn passwd(user: &str, uid: u32, renderer: u32) -> String {
    format!("{user}:x:{uid}:{uid}::/:/bin/sh\ntacit-screen:x:{renderer}:65534::/:/bin/false\n")
}

fn write(root: &Path, name: &str, text: &str) -> Result<()> {
    let mut file =
        File::options().write(true).create(true).truncate(true).mode(0o644).open(root.join(name))?;
    Ok(std::io::Write::write_all(&mut file, text.as_bytes())?)
}

fn start_bus(root: &Path) -> Result<Daemon> {
    let mut command = Command::new("dbus-daemon");
    command
        .args(["--nofork", "--nosyslog", "--print-address"])
        .arg(format!("--config-file={}/bus.conf", root.display()));
    command
        .arg(format!("--address=unix:path={}/bus", root.display()))
        .stdout(Stdio::piped())
        .stderr(File::create(root.join("bus.log"))?);
    let mut bus = Daemon::spawn(&mut command).context("cannot start dbus-daemon. Install it")?;
    let address = bus.0.stdout.take().and_then(|output| BufReader::new(output).lines().next());
    ensure!(address.is_some(), "dbus-daemon did not start: {}", fs::read_to_string(root.join("bus.log"))?);
    Ok(bus)
}

/// The agent hangs up on the pad once an attempt is settled, which is the moment for `resets`: a bus and a user.
async fn serve_pad(listener: UnixListener, pad: Arc<Pad>, resets: Option<(PathBuf, String)>) {
    while let Ok((agent, _)) = listener.accept().await {
        let (pad, resets) = (pad.clone(), resets.clone());
        tokio::spawn(async move {
            _ = pad.serve(agent).await;
            pad.get_ready();
            let (bus, user) = resets?;
            Client::connect(Some(&bus), PATIENCE).await.ok()?.reset(&user).await.ok()
        });
    }
}

async fn serve_sound(listener: UnixListener, chair: Arc<Chair>) -> std::io::Result<()> {
    loop {
        let (agent, chair) = (listener.accept().await?.0.into_std()?, chair.clone());
        agent.set_nonblocking(false)?;
        std::thread::spawn(move || chair.serve_sound(agent));
    }
}
