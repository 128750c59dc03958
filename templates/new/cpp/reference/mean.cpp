#include <iostream>
#include <iomanip>

int main() {
    long sum = 0, count = 0, number;
    while (std::cin >> number) {
        sum += number;
        count++;
    }
    if (count == 0) {
        std::cout << "none\n";
        return 0;
    }
    double mean = static_cast<double>(sum) / count;
    std::cout << std::fixed << std::setprecision(2) << mean << "\n";
}
