/* A bootloader for the micro:bit. It starts the image from external flash only if the vendor signed it.
 * docs/embedded.md says how far it withstands a glitch.
 *
 * Nothing that the chip says is trusted, and it may answer each read differently. So the image is checked where it
 * will run, the signature is copied to RAM, and the key counts only if its hash is the one in the fuses. */

#include "board.h"
#include "lattisig.h"

/* Where the chip has the image's length, its signature, the vendor's public key, and the image. The image's last four
 * bytes are its version. */
enum { LENGTH = 0, SIGNATURE = 4, KEY = 5 * 1024, IMAGE = 8 * 1024 };
enum { ERASED = 0xff };

/* What an attacker cannot change. link.ld places it. */
extern const struct {
    /* The hash of the vendor's key, as `lattisig inspect` prints it. */
    uint8_t pin[LATTISIG_PIN_LEN];
    /* The version counter. An image raises it to its own version once it has proved that it works. */
    uint32_t oldest_version;
} _fuses;

/* Keeps anything else that the vendor's key signs from passing as an image. */
static const uint8_t CONTEXT[] = "boot image";

/* The chip's bytes stay off the stack: after a skipped push, a function returns to some word of its caller's frame, and
 * an image starts with the address of its code. */
__attribute__((section(".below_stack"))) static union {
    uint32_t len, page[BOARD_PAGE_LEN / 4];
    uint8_t signature[LATTISIG_ML_DSA_65_SIGNATURE_LEN];
} scratch;

/* Copies the chip's image to the slot, and erases the rest. It spares the pages that are already right. */
static int load(void) {
    if (!board_read_chip(LENGTH, &scratch.len, sizeof scratch.len)) {
        return LATTISIG_ERROR_READ;
    }
    const uint32_t len = scratch.len;
    uint32_t *const page = scratch.page;
    for (size_t at = 0; at < sizeof _slot; at += BOARD_PAGE_LEN) {
        if (at < len && !board_read_chip(IMAGE + at, page, BOARD_PAGE_LEN)) {
            return LATTISIG_ERROR_READ;
        }
        for (size_t i = at < len ? len - at : 0; i < BOARD_PAGE_LEN; i++) {
            ((uint8_t *)page)[i] = ERASED;
        }
        uint32_t difference = 0;
        for (size_t i = 0; i < BOARD_PAGE_LEN / 4; i++) {
            difference |= page[i] ^ _slot[at / 4 + i];
        }
        if (difference) {
            board_write_page(_slot + at / 4, page);
        }
    }
    return LATTISIG_OK;
}

/* Not inlined, so that the hasher has left the stack when verification starts. */
__attribute__((noinline)) static int hash(const uint8_t *image, size_t len, uint8_t mu[LATTISIG_MU_LEN]) {
    lattisig_ml_dsa_65_hasher hasher;
    int status =
        lattisig_ml_dsa_65_hasher_start_pinned(&hasher, _fuses.pin, sizeof _fuses.pin, CONTEXT, sizeof CONTEXT - 1);
    /* A page at a time, which leaves room to feed a watchdog. */
    for (size_t at = 0; status == LATTISIG_OK && at < len; at += BOARD_PAGE_LEN) {
        const size_t page_len = len - at < BOARD_PAGE_LEN ? len - at : BOARD_PAGE_LEN;
        status = lattisig_ml_dsa_65_hasher_update(&hasher, image + at, page_len);
    }
    return status == LATTISIG_OK ? lattisig_ml_dsa_65_hasher_finish(&hasher, mu, LATTISIG_MU_LEN) : status;
}

static int read_key(void *unused, size_t offset, uint8_t *buffer, size_t len) {
    (void)unused;
    return board_read_chip(KEY + offset, buffer, len) ? LATTISIG_OK : LATTISIG_ERROR_READ;
}

/* Passes only if the slot holds nothing but an image that the vendor signed, and that is not too old. */
static int check(void *unused) {
    (void)unused;
    if (!board_read_chip(LENGTH, &scratch.len, sizeof scratch.len)) {
        return LATTISIG_ERROR_READ;
    }
    const uint32_t len = scratch.len;
    if (len < 4 || len > sizeof _slot) {
        return LATTISIG_ERROR_LENGTH;
    }
    const uint8_t *image = (const uint8_t *)_slot, *version = image + len - 4;
    for (size_t at = len; at < sizeof _slot; at++) {
        if (image[at] != ERASED) {
            return LATTISIG_ERROR_LENGTH;
        }
    }
    if ((version[0] | version[1] << 8 | version[2] << 16 | (uint32_t)version[3] << 24) < _fuses.oldest_version) {
        return LATTISIG_ERROR_SIGNATURE;
    }

    if (!board_read_chip(SIGNATURE, scratch.signature, sizeof scratch.signature)) {
        return LATTISIG_ERROR_READ;
    }
    uint8_t mu[LATTISIG_MU_LEN];
    const int status = hash(image, len, mu);
    if (status != LATTISIG_OK) {
        return status;
    }
    return lattisig_ml_dsa_65_verify_mu_pinned(
        _fuses.pin, sizeof _fuses.pin, read_key, NULL, scratch.signature, sizeof scratch.signature, mu, sizeof mu);
}

int main(void) {
    /* Once, and before the verdict, so that both of its runs see the same image. */
    if (load() == LATTISIG_OK) {
        const lattisig_verdict verdict = lattisig_hardened(check, NULL);
        if (lattisig_accepted(verdict)) {
            board_send("boot: starting\n", 15);
            /* A glitch can get past the test above, but then this gives no address. */
            board_start(lattisig_gate(verdict, (uintptr_t)_slot));
        }
    }
    board_send("boot: refused\n", 14);
    board_exit(1);
}
