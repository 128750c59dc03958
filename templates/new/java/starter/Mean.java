public class Mean {
    public static void main(String[] args) {
        // Read whole numbers until the input ends. Print their mean with two decimals, or `none`.
    }
}
