//! Sealing to this machine's TPM, through `systemd-creds`.

use std::{
    io::{self, Write},
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::PathBuf,
    process::{Command, Stdio},
};

use zeroize::Zeroizing;

/// A discrete chip can take twenty seconds to derive its storage key.
const PATIENCE: &str = "40s";

#[derive(Clone)]
pub struct Tpm(pub PathBuf);

impl Tpm {
    pub fn is_present(&self) -> bool {
        self.0.exists()
    }

    /// To no PCR, since an update of the firmware or the kernel changes those.
    pub fn seal(&self, secret: &[u8]) -> io::Result<Vec<u8>> {
        let sealed = self.run(&["encrypt", "--with-key=tpm2", "--tpm2-pcrs="], secret)?.to_vec();
        let returns = *self.unseal(&sealed)? == secret;
        returns.then_some(sealed).ok_or_else(|| io::Error::other("it does not give back what it was given"))
    }

    pub fn unseal(&self, sealed: &[u8]) -> io::Result<Zeroizing<Vec<u8>>> {
        self.run(&["decrypt", "--newline=no"], sealed)
    }

    fn run(&self, arguments: &[&str], input: &[u8]) -> io::Result<Zeroizing<Vec<u8>>> {
        let device = self.0.metadata().map_err(|_| io::Error::other("there is no TPM"))?;
        let mut child = Command::new("timeout")
            .args(["--signal=KILL", PATIENCE, "systemd-creds", "--name=tacit"])
            .arg(format!("--tpm2-device={}", self.0.display()))
            .args(arguments)
            .args(["-", "-"])
            // Root need not own the device, and the agent may not override that.
            .gid(device.gid())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        // One that has already given up says why below.
        _ = child.stdin.take().map(|mut stdin| stdin.write_all(input));
        let output = child.wait_with_output()?;
        let (result, complaint) = (Zeroizing::new(output.stdout), String::from_utf8_lossy(&output.stderr));
        let cause = complaint.lines().last().unwrap_or("it does not answer").trim_end_matches('.');
        output.status.success().then_some(result).ok_or_else(|| io::Error::other(cause))
    }
}
