/* A bootloader for the micro:bit. It starts the image in its slot only if the vendor signed it, even if a glitch
 * skips one of its instructions. The key and the signature never leave flash. */

#include "board.h"
#include "lattisig.h"

enum { PAGE_LEN = 1024 };

/* link.ld places these. */
extern const uint8_t _public_key_page[LATTISIG_ML_DSA_65_PUBLIC_KEY_LEN];
extern const struct {
    uint32_t image_len;
    uint8_t signature[LATTISIG_ML_DSA_65_SIGNATURE_LEN];
} _slot;
extern const uint8_t _slot_body[32 * 1024];

/* Keeps anything else that the vendor's key signs from passing as an image. */
static const uint8_t CONTEXT[] = "boot image";

/* Not inlined, so that the hasher has left the stack when verification starts. */
__attribute__((noinline)) static int hash_image(uint8_t mu[LATTISIG_MU_LEN]) {
    const size_t len = _slot.image_len;
    if (len > sizeof _slot_body) {
        return LATTISIG_ERROR_LENGTH;
    }
    lattisig_ml_dsa_65_hasher hasher;
    int status = lattisig_ml_dsa_65_hasher_start(
        &hasher, _public_key_page, sizeof _public_key_page, CONTEXT, sizeof CONTEXT - 1);
    /* A page at a time, which leaves room to feed a watchdog. */
    for (size_t at = 0; status == LATTISIG_OK && at < len; at += PAGE_LEN) {
        const size_t page_len = len - at < PAGE_LEN ? len - at : PAGE_LEN;
        status = lattisig_ml_dsa_65_hasher_update(&hasher, _slot_body + at, page_len);
    }
    return status == LATTISIG_OK ? lattisig_ml_dsa_65_hasher_finish(&hasher, mu, LATTISIG_MU_LEN) : status;
}

static int check_slot(void *unused) {
    (void)unused;
    uint8_t mu[LATTISIG_MU_LEN];
    const int status = hash_image(mu);
    if (status != LATTISIG_OK) {
        return status;
    }
    return lattisig_ml_dsa_65_verify_mu(
        _public_key_page, sizeof _public_key_page, _slot.signature, sizeof _slot.signature, mu, sizeof mu);
}

int main(void) {
    const lattisig_verdict verdict = lattisig_hardened(check_slot, NULL);
    if (lattisig_accepted(verdict)) {
        board_send("boot: starting\n", 15);
        /* A glitch can get past the test above, but then this gives no address. */
        board_start(lattisig_gate(verdict, (uintptr_t)_slot_body));
    }
    board_send("boot: refused\n", 14);
    board_exit(1);
}
