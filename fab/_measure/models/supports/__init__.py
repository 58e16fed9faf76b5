"""Takes dice off their fins, pillars, trees and rafts."""
