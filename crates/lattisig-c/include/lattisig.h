/* lattisig: ML-DSA (FIPS 204) for C11 and C++11. docs/integration.md says how to build and link it.
 *
 * - You own all memory. The library allocates nothing, and keeps no pointer after a call.
 * - Every buffer comes with its length. Keys, pins, signatures, seeds and mu must have exactly their LEN.
 * - A pointer may be NULL only if its length is 0. A call that refuses an argument changes nothing.
 * - What a call writes must not overlap its other arguments, and what it reads must not change meanwhile.
 * - Any number of threads may sign with one key. A hasher is for one thread at a time.
 */

#ifndef LATTISIG_H
#define LATTISIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Functions that return an int return one of these. Only LATTISIG_OK is success. */
#define LATTISIG_OK 0
/* The signature is not valid for this key, message and context. */
#define LATTISIG_ERROR_SIGNATURE 1
/* A pointer is NULL, or a key or hasher is misaligned. */
#define LATTISIG_ERROR_POINTER 2
/* A buffer has the wrong length. */
#define LATTISIG_ERROR_LENGTH 3
/* The context is longer than LATTISIG_MAX_CONTEXT_LEN. */
#define LATTISIG_ERROR_CONTEXT 4
/* The key or hasher is all zeros, finished, wiped, or of another type. */
#define LATTISIG_ERROR_STATE 5
/* Signing gave up, which has a probability below 2^-200 unless the hardware is faulty. */
#define LATTISIG_ERROR_INTERNAL 6
/* The public key is erased or zeroed memory, for which anyone could sign. */
#define LATTISIG_ERROR_BLANK_KEY 7
/* Your lattisig_read failed. */
#define LATTISIG_ERROR_READ 8
/* The public key that was read does not have this pin. */
#define LATTISIG_ERROR_PIN 9
/* The hash is none of those below. */
#define LATTISIG_ERROR_HASH 10
/* The self-test failed: the hardware, the build or your lattisig_keccak is faulty. */
#define LATTISIG_ERROR_SELF_TEST 11

/* The hashes of HashML-DSA, each by the last arc of its OID. SHAKE-128 gives 32 bytes here, and SHAKE-256 gives 64. */
#define LATTISIG_SHA_256 1
#define LATTISIG_SHA_384 2
#define LATTISIG_SHA_512 3
#define LATTISIG_SHA_224 4
#define LATTISIG_SHA_512_224 5
#define LATTISIG_SHA_512_256 6
#define LATTISIG_SHA3_224 7
#define LATTISIG_SHA3_256 8
#define LATTISIG_SHA3_384 9
#define LATTISIG_SHA3_512 10
#define LATTISIG_SHAKE_128 11
#define LATTISIG_SHAKE_256 12

#define LATTISIG_SEED_LEN 32
#define LATTISIG_RANDOM_LEN 32
#define LATTISIG_MU_LEN 64
#define LATTISIG_PIN_LEN 64
#define LATTISIG_MAX_CONTEXT_LEN 255
#define LATTISIG_ML_DSA_44_PUBLIC_KEY_LEN 1312
#define LATTISIG_ML_DSA_65_PUBLIC_KEY_LEN 1952
#define LATTISIG_ML_DSA_87_PUBLIC_KEY_LEN 2592
#define LATTISIG_ML_DSA_44_SIGNATURE_LEN 2420
#define LATTISIG_ML_DSA_65_SIGNATURE_LEN 3309
#define LATTISIG_ML_DSA_87_SIGNATURE_LEN 4627

/* The sizes and the alignment of the types below, on every target. */
#define LATTISIG_ML_DSA_44_KEY_SIZE 2624
#define LATTISIG_ML_DSA_65_KEY_SIZE 4096
#define LATTISIG_ML_DSA_87_KEY_SIZE 4960
#define LATTISIG_HASHER_SIZE 320
#define LATTISIG_ALIGNMENT 8

#ifdef __cplusplus
#define LATTISIG_ALIGNED alignas(LATTISIG_ALIGNMENT)
extern "C" {
#else
#define LATTISIG_ALIGNED _Alignas(LATTISIG_ALIGNMENT)
#endif

#ifdef __GNUC__
#define LATTISIG_MUST_USE __attribute__((warn_unused_result))
#else
#define LATTISIG_MUST_USE
#endif

/* A private key, ready to sign. It may be copied, but its bytes can differ between builds: store the seed. */
typedef struct { LATTISIG_ALIGNED uint8_t opaque[LATTISIG_ML_DSA_44_KEY_SIZE]; } lattisig_ml_dsa_44_key;
typedef struct { LATTISIG_ALIGNED uint8_t opaque[LATTISIG_ML_DSA_65_KEY_SIZE]; } lattisig_ml_dsa_65_key;
typedef struct { LATTISIG_ALIGNED uint8_t opaque[LATTISIG_ML_DSA_87_KEY_SIZE]; } lattisig_ml_dsa_87_key;

/* Takes a message in pieces, and ends in mu: the hash of the public key, the context and the message. */
typedef struct { LATTISIG_ALIGNED uint8_t opaque[LATTISIG_HASHER_SIZE]; } lattisig_ml_dsa_44_hasher;
typedef struct { LATTISIG_ALIGNED uint8_t opaque[LATTISIG_HASHER_SIZE]; } lattisig_ml_dsa_65_hasher;
typedef struct { LATTISIG_ALIGNED uint8_t opaque[LATTISIG_HASHER_SIZE]; } lattisig_ml_dsa_87_hasher;

/* Makes the key pair of a seed. Draw the seed from a secure generator, and keep it secret. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_keygen(
    lattisig_ml_dsa_44_key *key, uint8_t *public_key, size_t public_key_len, const uint8_t *seed, size_t seed_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_keygen(
    lattisig_ml_dsa_65_key *key, uint8_t *public_key, size_t public_key_len, const uint8_t *seed, size_t seed_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_keygen(
    lattisig_ml_dsa_87_key *key, uint8_t *public_key, size_t public_key_len, const uint8_t *seed, size_t seed_len);

/* Signs a message. The verifier must give the same context, which may be empty.
 *
 * Give LATTISIG_RANDOM_LEN fresh random bytes. With NULL and 0 the signature is deterministic, which makes fault
 * attacks easier. Until the call returns, `signature` may hold secrets: let no other task or peripheral read it. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_sign(
    const lattisig_ml_dsa_44_key *key, uint8_t *signature, size_t signature_len,
    const uint8_t *message, size_t message_len, const uint8_t *context, size_t context_len,
    const uint8_t *random, size_t random_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_sign(
    const lattisig_ml_dsa_65_key *key, uint8_t *signature, size_t signature_len,
    const uint8_t *message, size_t message_len, const uint8_t *context, size_t context_len,
    const uint8_t *random, size_t random_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_sign(
    const lattisig_ml_dsa_87_key *key, uint8_t *signature, size_t signature_len,
    const uint8_t *message, size_t message_len, const uint8_t *context, size_t context_len,
    const uint8_t *random, size_t random_len);

/* Returns LATTISIG_OK, which is 0, only if the signature is valid. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_verify(
    const uint8_t *public_key, size_t public_key_len, const uint8_t *signature, size_t signature_len,
    const uint8_t *message, size_t message_len, const uint8_t *context, size_t context_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_verify(
    const uint8_t *public_key, size_t public_key_len, const uint8_t *signature, size_t signature_len,
    const uint8_t *message, size_t message_len, const uint8_t *context, size_t context_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_verify(
    const uint8_t *public_key, size_t public_key_len, const uint8_t *signature, size_t signature_len,
    const uint8_t *message, size_t message_len, const uint8_t *context, size_t context_len);

/* Starts a message that comes in pieces, to be signed or verified. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_hasher_start(
    lattisig_ml_dsa_44_hasher *hasher, const uint8_t *public_key, size_t public_key_len,
    const uint8_t *context, size_t context_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_hasher_start(
    lattisig_ml_dsa_65_hasher *hasher, const uint8_t *public_key, size_t public_key_len,
    const uint8_t *context, size_t context_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_hasher_start(
    lattisig_ml_dsa_87_hasher *hasher, const uint8_t *public_key, size_t public_key_len,
    const uint8_t *context, size_t context_len);

/* Appends to the message. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_hasher_update(
    lattisig_ml_dsa_44_hasher *hasher, const uint8_t *piece, size_t piece_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_hasher_update(
    lattisig_ml_dsa_65_hasher *hasher, const uint8_t *piece, size_t piece_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_hasher_update(
    lattisig_ml_dsa_87_hasher *hasher, const uint8_t *piece, size_t piece_len);

/* Writes mu, and wipes the hasher. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_hasher_finish(lattisig_ml_dsa_44_hasher *hasher, uint8_t *mu, size_t mu_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_hasher_finish(lattisig_ml_dsa_65_hasher *hasher, uint8_t *mu, size_t mu_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_hasher_finish(lattisig_ml_dsa_87_hasher *hasher, uint8_t *mu, size_t mu_len);

/* Signs the message that mu stands for. The hasher, here or elsewhere, must have had this key's public key. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_sign_mu(
    const lattisig_ml_dsa_44_key *key, uint8_t *signature, size_t signature_len,
    const uint8_t *mu, size_t mu_len, const uint8_t *random, size_t random_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_sign_mu(
    const lattisig_ml_dsa_65_key *key, uint8_t *signature, size_t signature_len,
    const uint8_t *mu, size_t mu_len, const uint8_t *random, size_t random_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_sign_mu(
    const lattisig_ml_dsa_87_key *key, uint8_t *signature, size_t signature_len,
    const uint8_t *mu, size_t mu_len, const uint8_t *random, size_t random_len);

/* Verifies the message that mu stands for. Compute mu yourself: never take it from the signer. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_verify_mu(
    const uint8_t *public_key, size_t public_key_len, const uint8_t *signature, size_t signature_len,
    const uint8_t *mu, size_t mu_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_verify_mu(
    const uint8_t *public_key, size_t public_key_len, const uint8_t *signature, size_t signature_len,
    const uint8_t *mu, size_t mu_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_verify_mu(
    const uint8_t *public_key, size_t public_key_len, const uint8_t *signature, size_t signature_len,
    const uint8_t *mu, size_t mu_len);

/* Verifies HashML-DSA, whose signatures differ from those of the message itself. `hash` is LATTISIG_SHA_256 or one of
 * its kind, and `digest` is all that it gave for the message. Compute the digest yourself. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_verify_digest(
    const uint8_t *public_key, size_t public_key_len, const uint8_t *signature, size_t signature_len,
    int hash, const uint8_t *digest, size_t digest_len, const uint8_t *context, size_t context_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_verify_digest(
    const uint8_t *public_key, size_t public_key_len, const uint8_t *signature, size_t signature_len,
    int hash, const uint8_t *digest, size_t digest_len, const uint8_t *context, size_t context_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_verify_digest(
    const uint8_t *public_key, size_t public_key_len, const uint8_t *signature, size_t signature_len,
    int hash, const uint8_t *digest, size_t digest_len, const uint8_t *context, size_t context_len);

/* The calls that end in _pinned are for a public key in memory that you cannot trust or map, such as an external flash
 * chip. They know it by its pin: its first 64 bytes of SHAKE-256, which `lattisig inspect` prints. Keep the pin where
 * an attacker cannot change it, and copy the signature to RAM, since it is read more than once.
 *
 * This is your function that fills `buffer` with the key's bytes from `offset` on, and returns LATTISIG_OK. Anything
 * else ends the call. It is asked for each byte at most once, and in order. Offsets and lengths are multiples of 32.
 * It must not be NULL, throw or longjmp. */
typedef int lattisig_read(void *argument, size_t offset, uint8_t *buffer, size_t buffer_len);

/* As hasher_start, for the key that has this pin. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_hasher_start_pinned(
    lattisig_ml_dsa_44_hasher *hasher, const uint8_t *pin, size_t pin_len, const uint8_t *context, size_t context_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_hasher_start_pinned(
    lattisig_ml_dsa_65_hasher *hasher, const uint8_t *pin, size_t pin_len, const uint8_t *context, size_t context_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_hasher_start_pinned(
    lattisig_ml_dsa_87_hasher *hasher, const uint8_t *pin, size_t pin_len, const uint8_t *context, size_t context_len);

/* As verify_mu. The signature counts only if the key that `read` gave has this pin. `argument` is passed to `read`. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_verify_mu_pinned(
    const uint8_t *pin, size_t pin_len, lattisig_read *read, void *argument,
    const uint8_t *signature, size_t signature_len, const uint8_t *mu, size_t mu_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_verify_mu_pinned(
    const uint8_t *pin, size_t pin_len, lattisig_read *read, void *argument,
    const uint8_t *signature, size_t signature_len, const uint8_t *mu, size_t mu_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_verify_mu_pinned(
    const uint8_t *pin, size_t pin_len, lattisig_read *read, void *argument,
    const uint8_t *signature, size_t signature_len, const uint8_t *mu, size_t mu_len);

/* As verify_digest, with the key as in verify_mu_pinned. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_verify_digest_pinned(
    const uint8_t *pin, size_t pin_len, lattisig_read *read, void *argument,
    const uint8_t *signature, size_t signature_len,
    int hash, const uint8_t *digest, size_t digest_len, const uint8_t *context, size_t context_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_verify_digest_pinned(
    const uint8_t *pin, size_t pin_len, lattisig_read *read, void *argument,
    const uint8_t *signature, size_t signature_len,
    int hash, const uint8_t *digest, size_t digest_len, const uint8_t *context, size_t context_len);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_verify_digest_pinned(
    const uint8_t *pin, size_t pin_len, lattisig_read *read, void *argument,
    const uint8_t *signature, size_t signature_len,
    int hash, const uint8_t *digest, size_t digest_len, const uint8_t *context, size_t context_len);

/* Makes a key, signs and verifies with the code that the other calls use, and compares with known answers.
 *
 * It links the signer into any build, and takes some 15 KB of stack for ML-DSA-65 on bare metal. A small bootloader
 * can instead verify one stored signature at power-on. */
LATTISIG_MUST_USE int lattisig_ml_dsa_44_self_test(void);
LATTISIG_MUST_USE int lattisig_ml_dsa_65_self_test(void);
LATTISIG_MUST_USE int lattisig_ml_dsa_87_self_test(void);

/* Define this if you build with the feature own-keccak, for example over a chip's engine. The library then has no
 * Keccak of its own. It runs all 24 rounds of Keccak-f[1600], with word (x, y) of FIPS 202 at state[x + 5 * y].
 * The state is often secret, so take constant time and wipe your copies. Any thread in the library may call it. */
void lattisig_keccak(uint64_t state[25]);

/* Your function that hashes and verifies. It returns LATTISIG_OK to accept, and must not throw or longjmp. */
typedef int lattisig_check(void *argument);

/* A struct, so that it cannot be mistaken for a truth value or an error code. */
typedef struct { uint32_t bits; } lattisig_verdict;

/* The hardened verifier, for bootloaders. Runs `check`, and runs it again if it passed, so that no single skipped
 * instruction turns a refusal into acceptance. Only the work inside `check` is protected. A NULL `check` refuses.
 * The return addresses on the stack are not, so also let the CPU execute nothing but the bootloader until then. */
LATTISIG_MUST_USE lattisig_verdict lattisig_hardened(lattisig_check *check, void *argument);

/* Whether the check passed. A glitch can get past any branch on this, so start an image through lattisig_gate. */
LATTISIG_MUST_USE bool lattisig_accepted(lattisig_verdict verdict);

/* `address` if the check passed, and otherwise UINTPTR_MAX, where no image can start. Add nothing to the result:
 *
 *     if (lattisig_accepted(verdict)) start(lattisig_gate(verdict, (uintptr_t)image)); */
LATTISIG_MUST_USE uintptr_t lattisig_gate(lattisig_verdict verdict, uintptr_t address);

/* Zeroes memory in a way that the compiler must keep. Use it on keys, seeds and unfinished hashers. */
int lattisig_wipe(void *memory, size_t memory_len);

#ifdef __cplusplus
}
#endif

#endif
