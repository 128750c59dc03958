#include <stdio.h>

int main(void) {
    long sum = 0, count = 0, number;
    while (scanf("%ld", &number) == 1) {
        sum += number;
        count++;
    }
    if (count == 0) {
        puts("none");
        return 0;
    }
    double mean = (double)sum / count;
    printf("%.2f\n", mean);
    return 0;
}
