//! One set's known answers, which `lattisig-reference` computes, and their check on a board.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use lattisig_reference::{Randomness, Scheme, Set, pure_message};
use xshell::Shell;

use super::chip::{self, Chip};
use super::job::{Image, Operation, Report};
use super::residue::{self, Secrets};

const MESSAGE: &[u8] = b"a known answer for a small device";
const RND: [u8; 32] = *b"32 bytes that stand in for noise";

pub struct Case {
    pub set: Set,
    seed: Vec<u8>,
    public: Vec<u8>,
    private: Vec<u8>,
    signature: Vec<u8>,
    secrets: Secrets,
}

impl Case {
    pub fn new(set: Set) -> Self {
        // No word of the seed may be one that a stack holds by chance.
        let seed: Vec<u8> = (0..set.seed_len()).map(|i| (0x9d * i + 0x47) as u8).collect();
        let (public, private) = set.keygen(&seed);
        let signer = set.signer(&private);
        let m_prime = if set.scheme == Scheme::MlDsa { pure_message(&[], MESSAGE) } else { MESSAGE.to_vec() };
        let mu = signer.mu(&m_prime);
        let mut attempts = signer.attempts(&mu, Randomness::Hedged(&RND)).zip(1..);
        let (accepted, count) = attempts.find(|(attempt, _)| attempt.rejections.is_empty()).expect("they are endless");
        let signature = set.encode_signature(&accepted.signature);
        let secrets = Secrets::new(&signer, &seed, &private, &RND, &m_prime, count).except(&signature);
        Self { set, seed, public, private, signature, secrets }
    }

    /// Runs `operation`, and fails unless it gives the known answer and leaves no secret behind.
    pub fn check(&self, sh: &Shell, image: &Image, operation: Operation) -> Result<Report> {
        use Operation::*;
        let mut damaged = self.signature.clone();
        damaged[self.signature.len() / 2] ^= 1;
        let chip = match operation {
            PinnedBoot => Chip::signed(self.set, &self.seed, MESSAGE),
            _ => Chip::default(),
        };
        let pair = [&self.public[..], &self.private].concat();
        let (key, calls, answer): (&[u8], &[[&[u8]; 2]], _) = match operation {
            Keygen | FastKeygen => (&self.seed, &[], pair.clone()),
            CheckKey => (&self.private, &[], Vec::new()),
            Sign | FastSign => (&self.private, &[[MESSAGE, &RND]], self.signature.clone()),
            SignFromSeed => (&self.seed, &[[MESSAGE, &RND]], self.signature.clone()),
            Attempt => (&self.private, &[[MESSAGE, &RND]], Vec::new()),
            SignChecked => (&pair, &[[MESSAGE, &RND]], self.signature.clone()),
            PairwiseTest | SelfTest => (&pair, &[], Vec::new()),
            Hash => (&self.public, &[[MESSAGE, &[]]], Vec::new()),
            PinnedBoot => (
                &chip::pin(&self.public),
                &[[MESSAGE, &chip.header()], [&MESSAGE.to_ascii_uppercase(), &chip.header()]],
                Vec::new(),
            ),
            Verify | FastVerify | Boot => (
                &self.public,
                &[[MESSAGE, &self.signature], [MESSAGE, &damaged], [b"another message", &self.signature]],
                Vec::new(),
            ),
        };
        let mut reports = image.run(sh, &self.set, operation, key, calls)?;
        let report = reports.remove(0);
        ensure!(report.succeeded && report.output == answer, "the answer is wrong");
        ensure!(reports.iter().all(|report| !report.succeeded), "a forgery was accepted");
        // A bootloader has no secret message, and `finish` hands it μ.
        if !Operation::CHECKS.contains(&operation) {
            self.secrets.search(&report.dead_stack)?;
        }
        // The fast verifier wipes only what the message has touched.
        if operation != FastVerify {
            residue::check_wipe_is_deepest(&report.dead_stack)?;
        }
        Ok(report)
    }

    /// What each further byte of a long message costs.
    pub fn instructions_a_byte(&self, sh: &Shell, image: &Image) -> Result<f64> {
        let long = [0x5a; 32 * 1024];
        let reports = image.run(sh, &self.set, Operation::Hash, &self.public, &[[&[], &[]], [&long, &[]]])?;
        Ok((reports[1].instructions - reports[0].instructions) as f64 / long.len() as f64)
    }

    /// Signs the benchmark's messages deterministically, under the key of the all-zero seed.
    pub fn sign_many(&self, sh: &Shell, image: &Image, operation: Operation) -> Result<Vec<Report>> {
        let messages: Vec<String> = match env::var_os(VECTORS) {
            Some(vectors) => {
                let list = Path::new(&vectors).join(format!("cctv/benchmark/{}.json", self.set.name));
                serde_json::from_str(&sh.read_file(&list)?).with_context(|| format!("in {}", list.display()))?
            }
            None => (0..OWN_MESSAGES).map(|n| format!("message {n}")).collect(),
        };
        let calls: Vec<[&[u8]; 2]> = messages.iter().map(|message| [message.as_bytes(), &[]]).collect();
        let (_, private) = self.set.keygen(&[0; 32]);
        let reports = image.run(sh, &self.set, operation, &private, &calls)?;
        ensure!(reports.iter().all(|report| report.succeeded), "signing failed");
        Ok(reports)
    }
}

const VECTORS: &str = "LATTISIG_VECTORS";
const OWN_MESSAGES: usize = 128;

/// Where the messages of [`Case::sign_many`] come from.
pub fn benchmark_source() -> String {
    match env::var_os(VECTORS) {
        Some(_) => "the lists of cctv/benchmark".into(),
        None => format!("{OWN_MESSAGES} messages of our own, because {VECTORS} is not set"),
    }
}
