//! `tacit setup`: from a fresh install to an enabled service.

use std::collections::BTreeMap;

use tacit_factors::Factor;
use tacit_protocol::{ClientError, EnrollMode, Error, Outcome, Sitting};
use tacit_stacks::{Mode, Service};

use crate::{
    Global,
    agent::{self, User},
    devices, enroll,
    exit::Exit,
    machine::Machine,
    output::{self, harmless},
    policy::percent,
    prompter::Prompter,
    services::enable::{How, enable},
    sitting::Place,
    systemd, terminal,
};

const TRIES: usize = 3;
const OFFERED: [(&str, &str); 2] =
    [("standard", "may ask for more than the pattern"), ("quick", "the pattern alone, in silence")];

#[derive(clap::Args)]
#[command(after_help = "\
What is enrolled already is kept, so it can be run again. Without a terminal it asks nothing, and does what the options say.

Examples:
  sudo tacit setup
  sudo tacit setup --user bob --seat seat0 --with voice --tone --enable sudo,swaylock --profile standard")]
pub struct Arguments {
    #[command(flatten)]
    user: User,
    #[command(flatten)]
    place: Place,
    /// Enrol these beside the pattern: voice, emg [default: ask]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    with: Vec<Factor>,
    /// Agree to the inaudible tone that tells a voice from a recording [default: ask]
    #[arg(long)]
    tone: bool,
    /// Enable these services once the user has passed [default: ask]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    enable: Vec<String>,
    /// The profile for those
    #[arg(long, value_name = "NAME", requires = "enable")]
    profile: Option<String>,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    if global.bus.is_none() {
        agent::require_root("set Tacit up")?;
        systemd::start_agent()?;
    }
    let sitting = arguments.place.sitting(&arguments.user)?;
    let possible = survey(sitting.seat.as_deref().unwrap_or("seat0"), global)?;
    enrol(arguments, &possible, &sitting, global)?;
    if !passes(&sitting, global)? {
        let advice = "Nothing was enabled. To see what falls short, run: tacit verify --practice";
        return Err(ClientError::Agent(Error::Refused(advice.to_owned())).into());
    }
    if !arguments.enable.is_empty() {
        let how = How { profile: arguments.profile.clone(), ..How::default() };
        return enable(&arguments.enable, &how, &arguments.machine, global);
    }
    for (profile, services) in offer(&sitting.user, &arguments.machine, global)? {
        enable(
            &services,
            &How { profile: Some(profile.to_owned()), ..How::default() },
            &arguments.machine,
            global,
        )?;
    }
    output::done(
        "Tacit is set up. To change where it is on, run: sudo tacit enable SERVICE, or sudo tacit disable --all",
        global,
    )
}

/// Says what this machine can do, and returns the factors beside the pattern that it has a sensor for.
fn survey(seat: &str, global: &Global) -> anyhow::Result<Vec<Factor>> {
    let devices = devices::list(global)?;
    let mut possible = Vec::new();
    for (factor, can, cannot) in [
        (
            Factor::Pattern,
            "You can draw a pattern on",
            "There is no touchscreen, touchpad, pen or mouse. For why, run: tacit devices",
        ),
        (Factor::Voice, "You can add your voice through", "There is no microphone for a voice."),
        (
            Factor::Emg,
            "You can add your forearm through",
            "No Cyton is configured and plugged in, for a forearm.",
        ),
    ] {
        let usable =
            devices.iter().filter(|device| devices::factor_of(device) == Some(factor) && device.seat == seat);
        match &Vec::from_iter(usable.map(|device| format!("\"{}\"", harmless(&device.name))))[..] {
            [] if factor == Factor::Pattern => {
                return Err(ClientError::Agent(Error::Unavailable(cannot.to_owned())).into());
            }
            [] => eprintln!("{cannot}"),
            names => {
                eprintln!("{can} {}.", names.join(" or "));
                possible.extend((factor != Factor::Pattern).then_some(factor));
            }
        }
    }
    Ok(possible)
}

fn enrol(
    arguments: &Arguments,
    possible: &[Factor],
    sitting: &Sitting,
    global: &Global,
) -> anyhow::Result<()> {
    let enrolled = agent::status(&sitting.user, global)?.users.remove(0).enrolments;
    let is_new = |factor: &Factor| enrolled.iter().all(|enrolment| enrolment.factor != factor.name());
    let take = |factor, tone| {
        let stored = enroll::take(factor, EnrollMode::New, &Sitting { tone, ..sitting.clone() }, global);
        stored.map(|stored| eprintln!("{stored}"))
    };
    if is_new(&Factor::Pattern) {
        eprintln!(
            "\nChoose a pattern that joins at least four of nine dots. You will draw it about ten times."
        );
        take(Factor::Pattern, None)?;
    }
    let asks = arguments.with.is_empty() && terminal::is_attended();
    for &factor in if asks { possible } else { &arguments.with }.iter().filter(|factor| is_new(factor)) {
        let thing = if factor == Factor::Voice { "voice" } else { "forearm" };
        if asks
            && !terminal::agrees(&format!(
                "\nAdd your {thing}? The profile standard needs more than a pattern."
            ))?
        {
            continue;
        }
        let tone = (factor == Factor::Voice)
            .then(|| if arguments.tone { Ok(Some(true)) } else { enroll::ask_about_tone() });
        match take(factor, tone.transpose()?.flatten()) {
            Err(error) if asks => {
                eprintln!("{error}\nGoing on without it. To try again later, run: tacit enroll {factor}")
            }
            result => result?,
        }
    }
    Ok(())
}

fn passes(sitting: &Sitting, global: &Global) -> anyhow::Result<bool> {
    eprintln!("\nNow pass once, as you will to unlock.");
    let prompter = Prompter::default();
    agent::ask(global, async |agent| {
        for _ in 0..TRIES {
            // An administrator is here, so neither an old lockout nor these tries should count.
            agent.reset(&sitting.user).await?;
            if agent.verify("", false, sitting, |prompt| prompter.show(prompt)).await?.outcome
                == Outcome::Verified
            {
                return Ok(true);
            }
        }
        agent.reset(&sitting.user).await.map(|_| false)
    })
}

/// The services that were chosen, by profile.
fn offer(
    user: &str,
    machine: &Machine,
    global: &Global,
) -> anyhow::Result<BTreeMap<&'static str, Vec<String>>> {
    let (tree, mut chosen) = (machine.stacks()?, BTreeMap::<_, Vec<_>>::new());
    eprintln!(
        "\nNow choose where Tacit is on. That holds for everyone who enrols, and passwords work as ever."
    );
    let is_companion = |name| Service::usual().any(|usual| Service::companion(usual) == Some(name));
    for service in
        Service::usual().filter(|&name| tree.has(name) && !is_companion(name)).flat_map(Service::named)
    {
        let name = &service.name;
        if let Ok(Some(_)) = tree.use_by(name) {
            eprintln!("\n{name}: Tacit is on already.");
            continue;
        }
        if let Err(why) = tree.clone().enable(&service, Mode::InsteadOfPassword) {
            eprintln!("\n{name}: Tacit cannot be enabled: {why}.");
            continue;
        }
        eprintln!("\n{name} ({}):", service.description());
        let mut choices = Vec::new();
        for (profile, manner) in OFFERED {
            match agent::prospects(user, name, profile, global)?.remove(0).odds {
                Ok((owner, impostor)) => {
                    eprintln!(
                        "  {profile} ({manner}): you should pass {} of tries, and someone who knows your dots {}.",
                        percent(owner),
                        percent(impostor)
                    );
                    choices.push(profile);
                }
                Err(why) => eprintln!("  {profile} is out of reach. {why}"),
            }
        }
        if terminal::is_attended() && !choices.is_empty() {
            let choice =
                terminal::choose(&format!("Use Tacit for {name}?"), &[&choices[..], &["no"]].concat())?;
            if choice != "no" {
                chosen.entry(choice).or_default().push(name.clone());
            }
        }
    }
    Ok(chosen)
}
