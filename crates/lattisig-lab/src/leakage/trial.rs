//! One key, watched as its signatures mount up.

use super::detector::Detector;
use super::estimator::Estimator;
use super::source::Source;
use crate::mask::Mask;
use crate::options::Generator;
use crate::signer::Signer;
use indicatif::ProgressBar;
use lattisig_reference::{self as reference, Poly, PrivateKey, Randomness, Set, norm};
use std::array::from_fn;

/// What the observer assumes in the control. Told the truth, that nothing is thinned, it would not
/// look at all.
const CONTROL_ASSUMES: Mask = Mask::Uniform(0.5);

#[derive(Default)]
pub struct Trial {
    /// The first checkpoint at which the detector fired.
    pub detected: Option<u64>,
    /// The first checkpoint at which the estimate could sign. The trial ends there.
    pub recovered: Option<u64>,
    /// Right coefficients of the estimate at each checkpoint.
    pub right: Vec<usize>,
}

impl Trial {
    pub fn run(
        set: &Set,
        mask: Mask,
        source: Source,
        checkpoints: &[u64],
        generator: &mut Generator,
        progress: &ProgressBar,
    ) -> Self {
        let signer = Signer::generate(set, generator);
        let assumed = if mask == Mask::STANDARD { CONTROL_ASSUMES } else { mask };
        let (mut detector, mut estimator) = (Detector::new(set, assumed), Estimator::new(set, assumed));
        let mut trial = Self::default();
        let mut signed = 0;
        for &checkpoint in checkpoints {
            source.draw(&signer, mask, checkpoint - signed, generator, |edge| {
                if trial.detected.is_none() {
                    detector.observe(edge);
                }
                estimator.observe(edge);
            });
            signed = checkpoint;
            progress.inc(1);
            trial.detected = trial.detected.or(detector.detects().then_some(signed));
            let estimate = estimator.s1();
            let pairs = estimate.as_flattened().iter().zip(signer.key.sk.s1.as_flattened());
            trial.right.push(pairs.filter(|(guess, truth)| guess == truth).count());
            if can_sign(set, &signer.pk, estimate) {
                trial.recovered = Some(signed);
                break;
            }
        }
        trial
    }
}

/// Whether the public key and this s1 are enough to make a signature that verifies. The right s1
/// is: with s2 = 0 and t0 = A·s1 − t1·2^d it forms another private key for the same public key.
fn can_sign(set: &Set, pk: &[u8], s1: Vec<Poly>) -> bool {
    let (rho, t1) = set.decode_public_key(pk).expect("the lab made this key");
    let a_hat = set.expand_a(rho).expect("the lab made this key");
    let s1_hat = set.ntt_vector(&s1);
    let centred = |x: i64| (x + set.q / 2).rem_euclid(set.q) - set.q / 2;
    let t = set.matrix_product(&a_hat, &s1_hat);
    let t0: Vec<Poly> = t.iter().zip(t1).map(|(t, t1)| from_fn(|n| centred(t[n] - (t1[n] << set.d)))).collect();
    if norm(&t0) > 1 << set.d {
        return false;
    }
    let (s2, t0_hat) = (vec![[0; 256]; set.k], set.ntt_vector(&t0));
    let sk = PrivateKey { rho: rho.to_vec(), key: vec![0; 32], tr: Vec::new(), s1, s2: s2.clone(), t0 };
    let signer = reference::Signer { set: *set, sk, a_hat, s1_hat, s2_hat: s2, t0_hat };
    let message = b"never signed by the key's owner";
    set.verify(pk, message, &signer.sign_mu(&set.mu(pk, message), Randomness::Deterministic))
}
