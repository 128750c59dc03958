import java.io.*;
import java.math.BigInteger;
import java.util.*;
import java.util.stream.*;

/** Uses what students' programs commonly do, so that those classes are archived. */
public class Usual {
    public static void main(String[] arguments) throws IOException {
        Scanner in = new Scanner(new BufferedInputStream(new ByteArrayInputStream("1 2.5 a\nb\n".getBytes())));
        System.out.printf("%d %.2f %s%n", in.nextInt(), in.nextDouble(), in.next() + in.nextLine());
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer words = new StringTokenizer("3 " + lines.readLine());
        List<Integer> numbers = new ArrayList<>(Arrays.asList(Integer.parseInt(words.nextToken()), 1));
        numbers.sort((a, b) -> b - a);
        Collections.sort(numbers, Comparator.comparing(number -> -number));
        Map<String, Long> counts = new TreeMap<>(new HashMap<>());
        for (String word : "a b".split("\\s+")) counts.merge(word, 1L, Long::sum);
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        out.println(numbers.stream().filter(n -> n > 0).map(String::valueOf).collect(Collectors.joining(" ")));
        out.println(Arrays.stream(new int[] {1}).sum() + " " + BigInteger.TEN.pow(30) + new Random().nextInt());
        out.println(List.of(new PriorityQueue<>(numbers), new ArrayDeque<>(numbers), new LinkedList<>(numbers)));
        out.println(List.of(new TreeSet<>(numbers), new HashSet<>(numbers), new Stack<Integer>(), counts));
        out.close();
    }
}
