import java.util.List;
import java.util.Random;
import java.util.Scanner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A bot that plays every game. Make it stronger by changing {@code choose}. */
public class MyBot {
    private static final Random random = new Random();

    /** Plays at random. */
    static String choose(String game, String position, int seat, List<String> legal) {
        return legal.get(random.nextInt(legal.size()));
    }

    /**
     * A field's text, number or list, with no quotes or brackets. A turn has no blanks between its
     * fields and no escapes in these, so it needs no JSON library.
     */
    static String field(String line, String key) {
        Matcher value = Pattern.compile('"' + key + "\":(\\[.*?]|\".*?\"|\\d+)").matcher(line);
        return value.find() ? value.group(1).replaceAll("[\\[\\]\"]", "") : "";
    }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        while (input.hasNextLine()) {
            String line = input.nextLine();
            if (!field(line, "type").equals("turn")) continue;
            int seat = Integer.parseInt(field(line, "seat"));
            List<String> legal = List.of(field(line, "legal").split(","));
            // Only moves go to standard output. For debug text, use System.err.
            System.out.println(choose(field(line, "game"), field(line, "position"), seat, legal));
            System.out.flush();
        }
    }
}
