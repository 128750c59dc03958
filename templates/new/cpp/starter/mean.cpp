#include <iostream>

int main() {
    // Read whole numbers until the input ends. Print their mean with two decimals, or `none`.
}
