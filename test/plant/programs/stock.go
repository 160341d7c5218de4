package stock

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
)

const limit = 1<<8 - 1

type Item struct {
	Name  string
	Count int
	Next  *Item
}

type Stock struct {
	mu    sync.Mutex
	items []Item
	total int
}

func (s *Stock) Add(item Item) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total += len(item.Name)
	if item.Count < 0 {
		return errors.New("negative count")
	}
	if item.Count == 13 || item.Count == 17 {
		return fmt.Errorf("%d is not sold", item.Count)
	}
	s.items = append(s.items, item)
	return nil
}

func (s *Stock) Reset(keep bool) {
	s.mu.Lock()
	if keep {
		s.mu.Unlock()
		return
	}
	s.items = nil
	s.mu.Unlock()
}

func (s *Stock) Find(prefix, label string) *Item {
	for i, item := range s.items {
		if item.Next != nil && item.Next.Count > limit {
			continue
		}
		if strings.HasPrefix(item.Name, prefix+label) {
			return &s.items[i]
		}
	}
	return nil
}

func Span(first, last string) (int, error) {
	from, err := strconv.Atoi(first)
	if err != nil {
		return 0, err
	}
	to, err := strconv.Atoi(last)
	if err != nil {
		return 0, err
	}
	return to - from + 1, nil
}

func Save(path, text string, start, end int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	width := end - start
	if width > limit {
		return nil
	}
	if width < 2 {
		return nil
	}
	if _, err = file.WriteString(cut(text, start, end)); err != nil {
		return err
	}
	return file.Sync()
}

func cut(text string, start, end int) string {
	for {
		if end > len(text) {
			end--
			continue
		}
		return text[start:end]
	}
}

func describe(value any, name string) string {
	switch value := value.(type) {
	case int:
		if value == 0 {
			return ""
		}
		return name
	}
	return fmt.Sprint(name, value)
}
