/* No call leaves a secret on its stack, or takes more than -DSTACK_KIB of it, which for the self-test is
 * -DSELF_TEST_STACK_KIB. Each runs on a thread whose stack is then searched. */

#define _GNU_SOURCE
#include <pthread.h>
#include <sys/mman.h>

#include "set.h"

enum { STACK_LEN = 1 << 20, NEEDLE_LEN = 16, PAINT = 0xc5 };

static const uint8_t seed[LATTISIG_SEED_LEN] = "a secret seed of thirty-two byte";
static const uint8_t token[NEEDLE_LEN] = "a bearer's token";
static uint8_t public_key[PUBLIC_KEY_LEN], signature[SIGNATURE_LEN], mu[LATTISIG_MU_LEN], pin[LATTISIG_PIN_LEN];
static private_key key;

static void keygen(void) {
    OK(OF_SET(keygen)(&key, ALL(public_key), ALL(seed)));
}

static void hash(void) {
    OF_SET(hasher) hasher;
    OK(OF_SET(hasher_start)(&hasher, ALL(public_key), NONE));
    OK(OF_SET(hasher_update)(&hasher, ALL(token)));
    OK(OF_SET(hasher_finish)(&hasher, ALL(mu)));
}

static void sign(void) {
    OK(OF_SET(sign)(&key, ALL(signature), ALL(token), NONE, NONE));
}

static void sign_mu(void) {
    OK(OF_SET(sign_mu)(&key, ALL(signature), ALL(mu), NONE));
}

static void verify(void) {
    OK(OF_SET(verify)(ALL(public_key), ALL(signature), ALL(token), NONE));
}

static void verify_mu(void) {
    OK(OF_SET(verify_mu)(ALL(public_key), ALL(signature), ALL(mu)));
}

static void verify_mu_pinned(void) {
    OK(OF_SET(verify_mu_pinned)(ALL(pin), FROM(public_key), ALL(signature), ALL(mu)));
}

/* mu stands in for a secret digest. The signature is well formed, so all the work is done. */
static void verify_digest(void) {
    FAILS(SIGNATURE, OF_SET(verify_digest)(ALL(public_key), ALL(signature), LATTISIG_SHA_512, ALL(mu), NONE));
}

static void verify_digest_pinned(void) {
    FAILS(SIGNATURE,
        OF_SET(verify_digest_pinned)(ALL(pin), FROM(public_key), ALL(signature), LATTISIG_SHA_512, ALL(mu), NONE));
}

static void self_test(void) {
    OK(OF_SET(self_test)());
}

static void copy_the_key(void) {
    private_key copy = key;
    OK(OF_SET(sign)(&copy, ALL(signature), NONE, NONE, NONE));
}

/* Returns where its own frame is, since the C library keeps data above that. */
static void *run(void *call) {
    (*(void (**)(void))call)();
    return __builtin_frame_address(0);
}

static bool leaves_a_secret(void (*call)(void)) {
    uint8_t *stack = mmap(NULL, STACK_LEN, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_t attributes;
    pthread_t thread;
    void *top;
    CHECK(stack != MAP_FAILED && !pthread_attr_init(&attributes));
    memset(stack, PAINT, STACK_LEN);
    CHECK(!pthread_attr_setstack(&attributes, stack, STACK_LEN));
    CHECK(!pthread_create(&thread, &attributes, run, &call) && !pthread_join(thread, &top));
    CHECK(!pthread_attr_destroy(&attributes));

    const uint8_t *lowest = stack;
    while (*lowest == PAINT) {
        lowest++;
    }
    CHECK((uint8_t *)top - lowest <= (call == self_test ? SELF_TEST_STACK_KIB : STACK_KIB) * 1024);

    /* The expanded key starts with 32 public bytes, then K, 64 more public bytes, and s1, s2 and t0. */
    const uint8_t *expanded = memmem(&key, sizeof key, public_key, 32);
    CHECK(expanded);
    const uint8_t *needles[] = {
        seed, seed + 16, expanded + 32, expanded + 48, expanded + 128, expanded + 2500, token, mu, mu + 48,
    };
    bool found = false;
    for (size_t i = 0; i < sizeof needles / sizeof *needles; i++) {
        found |= memmem(stack, STACK_LEN, needles[i], NEEDLE_LEN) != NULL;
    }
    CHECK(!munmap(stack, STACK_LEN));
    return found;
}

void check_wiping(void) {
    /* The search needs mu from the start. */
    keygen();
    hash();
    pin_of(ALL(public_key), pin);
    CHECK(!leaves_a_secret(keygen));
    CHECK(!leaves_a_secret(hash));
    CHECK(!leaves_a_secret(sign));
    CHECK(!leaves_a_secret(verify));
    CHECK(!leaves_a_secret(sign_mu));
    CHECK(!leaves_a_secret(verify_mu));
    CHECK(!leaves_a_secret(verify_mu_pinned));
    CHECK(!leaves_a_secret(verify_digest));
    CHECK(!leaves_a_secret(verify_digest_pinned));
    CHECK(!leaves_a_secret(self_test));
    /* The control. */
    CHECK(leaves_a_secret(copy_the_key));
}
