#include <stdio.h>

int main(void) {
    // Read whole numbers until the input ends. Print their mean with two decimals, or `none`.
    return 0;
}
