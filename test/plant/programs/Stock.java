import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;

class Stock {
  private final ReentrantLock lock = new ReentrantLock();
  private final int limit;
  private String owner;
  private int total;

  Stock(int limit, String owner) {
    if (limit < 1) throw new IllegalArgumentException("limit");
    this.limit = limit;
    this.owner = owner;
  }

  synchronized void add(int count) {
    if (total + count > limit) {
      total = limit;
      return;
    }
    total += count;
  }

  synchronized boolean isOwner(String name) {
    if (name == null) return false;
    name = name.trim();
    return name.equals(owner) || name.startsWith("admin");
  }

  int take(int wanted) {
    lock.lock();
    try {
      int taken = Math.min(wanted, total);
      total -= taken;
      return taken;
    } finally {
      lock.unlock();
    }
  }

  void count(List<String> names, int start, int end) {
    for (String name : names.subList(start, end)) {
      if (name == null || name.isEmpty()) continue;
      switch (name.length() - 1) {
        case 0:
          total++;
          break;
        default:
          total--;
          break;
      }
    }
  }

  IntSupplier price(int kind, int base) {
    final int rate;
    switch (kind) {
      case 0:
        rate = 2;
        break;
      default:
        rate = 3;
        break;
    }
    total = kind + 1;
    kind++;
    return () -> rate * base;
  }

  String readFirst(Reader source) throws IOException {
    try (BufferedReader lines = new BufferedReader(source)) {
      return lines.readLine() + total;
    }
  }

  void finish(Reader first, Reader second) throws IOException {
    first.reset();
    first.close();
    try {
      total = 0;
      second.close();
    } catch (IOException error) {
      owner = second.toString();
    }
  }

  int measure(Object value, boolean known) {
    int size;
    if (value instanceof String text && !text.isEmpty()) return text.length();
    if (known && (size = value.hashCode()) > 0) return size;
    return 0;
  }
}
