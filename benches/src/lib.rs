//! Every operation of every parameter set, on fixed inputs.

use std::cell::RefCell;
use std::hint::black_box;

use lattisig_core::{
    Backend, BatchMemory, Message, ParameterSet, PrivateKey, PublicKey, Randomness, SigningTables, VerifyingTables,
    with_all_sets,
};

/// The signatures that there are to verify.
const BATCH: usize = 64;

/// What is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// From a seed.
    Keygen,
    /// Hedged, with a key that is not prepared.
    Sign,
    /// From the bytes of the key and the signature.
    Verify,
    /// Hedged, with the key's tables.
    PreparedSign,
    /// With the key's tables.
    PreparedVerify,
    /// Several messages, hedged, with the key's tables.
    BatchSign,
    /// Several signatures, with the key's tables.
    BatchVerify,
}

impl Operation {
    /// Each one, with its name.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Keygen, "keygen"),
        (Self::Sign, "sign"),
        (Self::Verify, "verify"),
        (Self::PreparedSign, "prepared-sign"),
        (Self::PreparedVerify, "prepared-verify"),
        (Self::BatchSign, "batch-sign"),
        (Self::BatchVerify, "batch-verify"),
    ];

    /// How many keys or signatures one call is for.
    pub fn items(self) -> usize {
        match self {
            Self::BatchSign => 32,
            Self::BatchVerify => BATCH,
            _ => 1,
        }
    }
}

/// Does an operation on the input of a number. Each number has its own seed and message, since one
/// message would fix the signer's attempts.
pub type Workload = Box<dyn Fn(Operation, usize)>;

/// One parameter set.
pub struct Set {
    /// Its [`ParameterSet::NAME`].
    pub name: &'static str,
    /// Makes a key, its tables and its signatures.
    pub workload: fn(Backend) -> Workload,
}

macro_rules! sets {
    ($($name:ident = $set:ty,)*) => {
        /// All of them.
        pub const SETS: &[Set] = &[$(Set { name: <$set>::NAME, workload: workload::<$set> }),*];
    };
}
with_all_sets!(sets);

/// Long enough for any seed.
fn input(number: usize) -> [u8; 96] {
    let mut bytes = [0x5a; 96];
    bytes[..8].copy_from_slice(&(number as u64).to_le_bytes());
    black_box(bytes)
}

fn workload<P: ParameterSet>(backend: Backend) -> Workload {
    const MESSAGE_LEN: usize = 32;
    const HEDGED: Randomness<'_> = Randomness::Hedged(&[0xa5; 32]);

    let keygen = move |number| PrivateKey::<P>::from_seed(backend, &input(number)[..P::SEED_LEN]);
    let (private, public) = keygen(0).expect("this seed is usable");
    let (mut signer, mut verifier) = (SigningTables::new(), VerifyingTables::new());
    private.prepare(backend, &mut signer);
    public.prepare(backend, &mut verifier);
    let sign = |input: [u8; 96]| {
        let signature = private.sign_prepared(backend, &signer, &Message::new(&input[..MESSAGE_LEN]), HEDGED);
        (input, signature.expect("signing ends"))
    };
    let signed: Vec<_> = (0..BATCH).map(input).map(sign).collect();
    let memory = RefCell::new(Box::new(BatchMemory::new()));

    Box::new(move |operation, number| {
        let input = input(number);
        let fresh = Message::new(&input[..MESSAGE_LEN]);
        let pair = |i: usize| (Message::new(&signed[i].0[..MESSAGE_LEN]), signed[i].1.as_ref());
        let (message, signature) = pair(number % BATCH);
        let succeeded = match operation {
            Operation::Keygen => black_box(&keygen(number)).is_ok(),
            Operation::Sign => black_box(&private.sign(backend, &fresh, HEDGED)).is_ok(),
            Operation::Verify => PublicKey::<P>::from_bytes(black_box(public.as_bytes()))
                .is_ok_and(|public| public.verify(backend, &message, signature).is_ok()),
            Operation::PreparedSign => black_box(&private.sign_prepared(backend, &signer, &fresh, HEDGED)).is_ok(),
            Operation::PreparedVerify => verifier.verify(backend, &message, signature).is_ok(),
            Operation::BatchSign => {
                let (memory, messages) = (&mut memory.borrow_mut(), (0..operation.items()).map(|i| pair(i).0));
                let mut signed = private.sign_batch(backend, &signer, memory, messages, |rnd| {
                    rnd.copy_from_slice(&input[..32]);
                    Ok(Randomness::Hedged(rnd))
                });
                signed.all(|signature| black_box(&signature).is_ok())
            }
            Operation::BatchVerify => verifier.verify_batch(backend, (0..BATCH).map(pair)).all(|v| v.is_ok()),
        };
        assert!(succeeded, "{operation:?} failed in {}", P::NAME);
    })
}
