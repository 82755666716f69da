/* Each bad argument gets its error, and the call changes nothing. */

#include "set.h"

static const uint8_t seed[LATTISIG_SEED_LEN] = {1}, rnd[LATTISIG_RANDOM_LEN] = {2}, text[LATTISIG_MAX_CONTEXT_LEN];
static const uint8_t digest[32];
static uint8_t pin[LATTISIG_PIN_LEN];

/* All that a call could write. */
static struct {
    private_key key, no_key;
    OF_SET(hasher) hasher, no_hasher;
    uint8_t public_key[PUBLIC_KEY_LEN], signature[SIGNATURE_LEN], mu[LATTISIG_MU_LEN];
} now, before;

#define REFUSED(error, call)                           \
    do {                                               \
        FAILS(error, call);                            \
        CHECK(memcmp(&now, &before, sizeof now) == 0); \
    } while (0)

/* In `call`, `start` and `len` stand for `array`. */
#define ANY_LEN(array, call)                       \
    do {                                           \
        void *start = NULL;                        \
        size_t len = sizeof(array);                \
        REFUSED(POINTER, call);                    \
        start = (void *)(array), len = (size_t)-1; \
        REFUSED(LENGTH, call);                     \
    } while (0)

#define EXACT_LEN(array, call)          \
    do {                                \
        ANY_LEN(array, call);           \
        void *start = (void *)(array);  \
        size_t len = sizeof(array) - 1; \
        REFUSED(LENGTH, call);          \
        len += 2;                       \
        REFUSED(LENGTH, call);          \
    } while (0)

#define CONTEXT_LEN(call)                                \
    do {                                                 \
        ANY_LEN(text, call);                             \
        const uint8_t *start = now.public_key;           \
        const size_t len = LATTISIG_MAX_CONTEXT_LEN + 1; \
        REFUSED(CONTEXT, call);                          \
    } while (0)

/* In `call`, `object` stands for `good`. */
#define BAD_POINTER(good, call)          \
    do {                                 \
        void *object = NULL;             \
        REFUSED(POINTER, call);          \
        object = (uint8_t *)&(good) + 4; \
        REFUSED(POINTER, call);          \
    } while (0)

#define BAD_OBJECT(good, zeros, other, call) \
    do {                                     \
        BAD_POINTER(good, call);             \
        void *object = &(zeros);             \
        REFUSED(STATE, call);                \
        object = &(other);                   \
        REFUSED(STATE, call);                \
    } while (0)

static void keygen_and_sign(void) {
    BAD_POINTER(now.key, OF_SET(keygen)(object, ALL(now.public_key), ALL(seed)));
    EXACT_LEN(now.public_key, OF_SET(keygen)(&now.key, start, len, ALL(seed)));
    EXACT_LEN(seed, OF_SET(keygen)(&now.key, ALL(now.public_key), start, len));

    BAD_OBJECT(now.key, now.no_key, now.hasher, OF_SET(sign)(object, ALL(now.signature), NONE, NONE, NONE));
    EXACT_LEN(now.signature, OF_SET(sign)(&now.key, start, len, NONE, NONE, NONE));
    ANY_LEN(text, OF_SET(sign)(&now.key, ALL(now.signature), start, len, NONE, NONE));
    CONTEXT_LEN(OF_SET(sign)(&now.key, ALL(now.signature), NONE, start, len, NONE));
    EXACT_LEN(rnd, OF_SET(sign)(&now.key, ALL(now.signature), NONE, NONE, start, len));

    BAD_OBJECT(now.key, now.no_key, now.hasher, OF_SET(sign_mu)(object, ALL(now.signature), ALL(now.mu), NONE));
    EXACT_LEN(now.signature, OF_SET(sign_mu)(&now.key, start, len, ALL(now.mu), NONE));
    EXACT_LEN(now.mu, OF_SET(sign_mu)(&now.key, ALL(now.signature), start, len, NONE));
    EXACT_LEN(rnd, OF_SET(sign_mu)(&now.key, ALL(now.signature), ALL(now.mu), start, len));
}

static void verify(void) {
    EXACT_LEN(now.public_key, OF_SET(verify)(start, len, ALL(now.signature), NONE, NONE));
    EXACT_LEN(now.signature, OF_SET(verify)(ALL(now.public_key), start, len, NONE, NONE));
    ANY_LEN(text, OF_SET(verify)(ALL(now.public_key), ALL(now.signature), start, len, NONE));
    CONTEXT_LEN(OF_SET(verify)(ALL(now.public_key), ALL(now.signature), NONE, start, len));
    REFUSED(LENGTH, OF_SET(verify)(NONE, NONE, NONE, NONE));
    REFUSED(SIGNATURE, OF_SET(verify)(ALL(now.public_key), ALL(now.signature), NONE, ALL(text)));

    EXACT_LEN(now.public_key, OF_SET(verify_mu)(start, len, ALL(now.signature), ALL(now.mu)));
    EXACT_LEN(now.signature, OF_SET(verify_mu)(ALL(now.public_key), start, len, ALL(now.mu)));
    EXACT_LEN(now.mu, OF_SET(verify_mu)(ALL(now.public_key), ALL(now.signature), start, len));
}

#define KEY ALL(now.public_key)
#define PINNED ALL(pin), FROM(now.public_key)
#define SIGNED ALL(now.signature)
#define DIGEST LATTISIG_SHA_256, ALL(digest)

static void verify_digest(void) {
    EXACT_LEN(now.public_key, OF_SET(verify_digest)(start, len, SIGNED, DIGEST, NONE));
    EXACT_LEN(now.signature, OF_SET(verify_digest)(KEY, start, len, DIGEST, NONE));
    EXACT_LEN(digest, OF_SET(verify_digest)(KEY, SIGNED, LATTISIG_SHA_256, start, len, NONE));
    CONTEXT_LEN(OF_SET(verify_digest)(KEY, SIGNED, DIGEST, start, len));

    const int unknown[] = {0, -1, LATTISIG_SHAKE_256 + 1, LATTISIG_SHA_256 + 256, LATTISIG_SHA_256 - 256};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++) {
        REFUSED(HASH, OF_SET(verify_digest)(KEY, SIGNED, unknown[i], ALL(digest), NONE));
        REFUSED(HASH, OF_SET(verify_digest_pinned)(PINNED, SIGNED, unknown[i], ALL(digest), NONE));
    }
}

static void pinned(void) {
    BAD_POINTER(now.hasher, OF_SET(hasher_start_pinned)(object, ALL(pin), NONE));
    EXACT_LEN(pin, OF_SET(hasher_start_pinned)(&now.hasher, start, len, NONE));
    CONTEXT_LEN(OF_SET(hasher_start_pinned)(&now.hasher, ALL(pin), start, len));

    EXACT_LEN(pin, OF_SET(verify_mu_pinned)(start, len, FROM(now.public_key), SIGNED, ALL(now.mu)));
    REFUSED(POINTER, OF_SET(verify_mu_pinned)(ALL(pin), NULL, now.public_key, SIGNED, ALL(now.mu)));
    EXACT_LEN(now.signature, OF_SET(verify_mu_pinned)(PINNED, start, len, ALL(now.mu)));
    EXACT_LEN(now.mu, OF_SET(verify_mu_pinned)(PINNED, SIGNED, start, len));

    EXACT_LEN(pin, OF_SET(verify_digest_pinned)(start, len, FROM(now.public_key), SIGNED, DIGEST, NONE));
    REFUSED(POINTER, OF_SET(verify_digest_pinned)(ALL(pin), NULL, now.public_key, SIGNED, DIGEST, NONE));
    EXACT_LEN(now.signature, OF_SET(verify_digest_pinned)(PINNED, start, len, DIGEST, NONE));
    EXACT_LEN(digest, OF_SET(verify_digest_pinned)(PINNED, SIGNED, LATTISIG_SHA_256, start, len, NONE));
    CONTEXT_LEN(OF_SET(verify_digest_pinned)(PINNED, SIGNED, DIGEST, start, len));
}

static void blank_keys(void) {
    for (int byte = 0; byte <= 0xff; byte += 0xff) {
        uint8_t blank[PUBLIC_KEY_LEN], its_pin[LATTISIG_PIN_LEN];
        memset(blank, byte, sizeof blank);
        REFUSED(BLANK_KEY, OF_SET(verify)(ALL(blank), ALL(now.signature), NONE, NONE));
        REFUSED(BLANK_KEY, OF_SET(verify_mu)(ALL(blank), ALL(now.signature), ALL(now.mu)));
        REFUSED(BLANK_KEY, OF_SET(hasher_start)(&now.hasher, ALL(blank), NONE));
        REFUSED(BLANK_KEY, OF_SET(verify_digest)(ALL(blank), SIGNED, DIGEST, NONE));
        pin_of(ALL(blank), its_pin);
        REFUSED(BLANK_KEY, OF_SET(verify_mu_pinned)(ALL(its_pin), FROM(blank), SIGNED, ALL(now.mu)));
        REFUSED(BLANK_KEY, OF_SET(verify_digest_pinned)(ALL(its_pin), FROM(blank), SIGNED, DIGEST, NONE));
    }
}

static void hash_and_wipe(void) {
    BAD_POINTER(now.hasher, OF_SET(hasher_start)(object, ALL(now.public_key), NONE));
    EXACT_LEN(now.public_key, OF_SET(hasher_start)(&now.hasher, start, len, NONE));
    CONTEXT_LEN(OF_SET(hasher_start)(&now.hasher, ALL(now.public_key), start, len));
    BAD_OBJECT(now.hasher, now.no_hasher, now.key, OF_SET(hasher_update)(object, ALL(text)));
    ANY_LEN(text, OF_SET(hasher_update)(&now.hasher, start, len));
    BAD_OBJECT(now.hasher, now.no_hasher, now.key, OF_SET(hasher_finish)(object, ALL(now.mu)));
    EXACT_LEN(now.mu, OF_SET(hasher_finish)(&now.hasher, start, len));
    ANY_LEN(now.mu, lattisig_wipe(start, len));
    OK(lattisig_wipe(NONE));

    OK(OF_SET(hasher_finish)(&now.hasher, ALL(now.mu)));
    OK(OF_SET(verify_mu)(ALL(now.public_key), ALL(now.signature), ALL(now.mu)));
    CHECK(memcmp(&now.hasher, &now.no_hasher, sizeof now.hasher) == 0);
    OK(lattisig_wipe(&now.key, sizeof now.key));
    CHECK(memcmp(&now.key, &now.no_key, sizeof now.key) == 0);
}

static int pass_while_any_left(void *passes) {
    return (*(int *)passes)-- > 0 ? LATTISIG_OK : LATTISIG_ERROR_SIGNATURE;
}

static void acceptance_takes_two_passes(void) {
    for (int passes = 0; passes <= 2; passes++) {
        int left = passes;
        const lattisig_verdict verdict = lattisig_hardened(pass_while_any_left, &left);
        CHECK(lattisig_accepted(verdict) == (passes == 2));
        CHECK(lattisig_gate(verdict, 0x8000) == (passes == 2 ? 0x8000 : UINTPTR_MAX));
    }
    CHECK(!lattisig_accepted(lattisig_hardened(NULL, NULL)));
    CHECK(!lattisig_accepted((lattisig_verdict){0}));
}

void check_bad_arguments(void) {
    OK(OF_SET(keygen)(&now.key, ALL(now.public_key), ALL(seed)));
    OK(OF_SET(sign)(&now.key, ALL(now.signature), NONE, NONE, ALL(rnd)));
    OK(OF_SET(hasher_start)(&now.hasher, ALL(now.public_key), NONE));
    pin_of(KEY, pin);
    memcpy(&before, &now, sizeof now);
    keygen_and_sign();
    verify();
    verify_digest();
    pinned();
    blank_keys();
    hash_and_wipe();
    acceptance_takes_two_passes();
}
