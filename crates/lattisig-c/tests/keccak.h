#include <stddef.h>
#include <stdint.h>

/* The calls to lattisig_keccak so far, and the count from which it gets one bit wrong. */
extern unsigned long keccak_calls, keccak_fault_from;

void pin_of(const uint8_t *public_key, size_t public_key_len, uint8_t *pin);
