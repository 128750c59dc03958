import java.util.Scanner;

public class Mean {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long sum = 0, count = 0;
        while (in.hasNextLong()) {
            sum += in.nextLong();
            count++;
        }
        if (count == 0) {
            System.out.println("none");
            return;
        }
        double mean = (double) sum / count;
        System.out.printf("%.2f%n", mean);
    }
}
